// All scenarios share one browser and one history, and run in this order. Those that write are last.
import "./morning";
import "./graphs";
import "./comparing";
import "./everywhere";
import "./writing";
