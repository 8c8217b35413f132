#include "bisect/night/announce.h"
#include "cli/commands.h"

namespace nightjar::cli {
namespace {

bool test = false;

int sendNews(const Options& options) {
  const Delivery delivery = notify(loadConfig(options.config, Jobs::OptionalIfImported), test);
  print(options.json ? deliveryJson(delivery) : renderDelivery(delivery));
  return delivery.failed.empty() ? exitDone : exitFault;
}

void declare(const Command& root) {
  root.add("notify", "Send the news that has not been sent yet", sendNews,
           "nightjar notify\nnightjar notify --test")
      .flag("--test", test, "Send a test message too");
}

const Declaration declaration(187, declare);

} // namespace
} // namespace nightjar::cli
