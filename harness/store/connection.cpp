#include "harness/store/connection.h"

#include "harness/support/error.h"

#include <utility>

#include <libpq-fe.h>
#include <poll.h>

namespace nightjar {
namespace {

/// libpq's own complaint would quote the string, and with it the password.
void checkSyntax(const std::string& connectionString) {
  if (!contains(connectionString, "=") && !contains(connectionString, "://"))
    return; // The name of a database.
  PQconninfoOption* parsed = PQconninfoParse(connectionString.c_str(), nullptr);
  if (parsed == nullptr)
    throw InputError("NIGHTJAR_DB is not a libpq connection string, such as "
                     "\"host=db dbname=nightjar\" or \"postgresql://user@db/nightjar\"");
  PQconninfoFree(parsed);
}

void appendWord(std::string& bytes, std::size_t word) {
  for (int shift = 24; shift >= 0; shift -= 8)
    bytes += static_cast<char>(word >> shift);
}

} // namespace

Parameter::Parameter(double value) : text_(fmt::format("{}", value)) {}

Parameter::Parameter(const std::optional<double>& value) {
  if (value)
    text_ = fmt::format("{}", *value);
}

Parameter::Parameter(const Strings& values) {
  Strings quoted;
  for (const std::string& value : values)
    quoted.push_back('"' + replaceAll(replaceAll(toUtf8(value), "\\", "\\\\"), "\"", "\\\"") + '"');
  text_ = "{" + join(quoted, ",") + "}";
}

Parameter::Parameter(const std::vector<double>& values) {
  Strings numbers;
  for (const double value : values)
    numbers.push_back(fmt::format("{}", value));
  text_ = "{" + join(numbers, ",") + "}";
}

Parameter::Parameter(const std::vector<std::int64_t>& values) : text_("{") {
  for (const std::int64_t value : values)
    text_->append(text_->size() > 1 ? "," : "").append(std::to_string(value));
  *text_ += '}';
}

Parameter::Parameter(const std::vector<Bytes>& values) : text_(""), binary_(true) {
  constexpr std::size_t byteaType = 17;
  // Dimensions, whether there are NULLs, the elements' type, their number, and the first index.
  for (const std::size_t word : {1UL, 0UL, byteaType, values.size(), 1UL})
    appendWord(*text_, word);
  for (const Bytes& value : values) {
    appendWord(*text_, value.data.size());
    *text_ += value.data;
  }
}

bool Row::isNull(const char* column) const {
  return PQgetisnull(result_.get(), index_, PQfnumber(result_.get(), column)) != 0;
}

std::string_view Row::raw(int column) const {
  return {PQgetvalue(result_.get(), index_, column),
          static_cast<std::size_t>(PQgetlength(result_.get(), index_, column))};
}

std::int64_t Row::rawInteger(int column) const {
  const std::string_view bytes = raw(column);
  std::uint64_t value = !bytes.empty() && (bytes[0] & 0x80) != 0 ? ~std::uint64_t{0} : 0;
  for (const char byte : bytes)
    value = value << 8 | static_cast<unsigned char>(byte);
  return static_cast<std::int64_t>(value);
}

std::string Row::text(const char* column) const {
  const int number = PQfnumber(result_.get(), column);
  if (number < 0)
    throw Fault("the database gave no column {}", column);
  return PQgetvalue(result_.get(), index_, number);
}

std::string Row::bytes(const char* column) const {
  std::size_t size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> raw(
      PQunescapeBytea(reinterpret_cast<const unsigned char*>(text(column).c_str()), &size),
      PQfreemem);
  return {raw.get(), raw.get() + size};
}

Strings Row::texts(const char* column) const {
  const std::string array = text(column);
  Strings values(array.size() > 2 ? 1 : 0);
  bool quoted = false;
  for (std::size_t i = 1; i + 1 < array.size(); ++i) {
    if (array[i] == '"')
      quoted = !quoted;
    else if (array[i] == ',' && !quoted)
      values.emplace_back();
    else
      values.back() += array[i] == '\\' ? array[++i] : array[i];
  }
  return values;
}

Connection::Connection(const std::string& connectionString) : connection_(nullptr, PQfinish) {
  checkSyntax(connectionString);
  // What the string says overrides what stands before it here.
  const char* keys[] = {"connect_timeout", "application_name", "dbname", "client_encoding",
                        nullptr};
  const char* values[] = {"20", "nightjar", connectionString.c_str(), "UTF8", nullptr};
  connection_.reset(PQconnectdbParams(keys, values, 1));
  if (PQstatus(connection_.get()) != CONNECTION_OK)
    throw Fault("cannot connect to the database: {}", trim(PQerrorMessage(connection_.get())));
  // Our statements are short; compiling one to machine code would take longer than running it.
  runScript("SET client_min_messages = warning; SET extra_float_digits = 3; SET jit = off");
}

bool Connection::isAlive() {
  // An idle connection has something to read only if the server is saying goodbye.
  pollfd socket{PQsocket(connection_.get()), POLLIN, 0};
  return PQstatus(connection_.get()) == CONNECTION_OK && poll(&socket, 1, 0) == 0;
}

bool Connection::answers(const std::string& connectionString, bool& ready) {
  const PGPing answer = PQping(connectionString.c_str());
  ready = answer == PQPING_OK;
  return ready || answer == PQPING_REJECT;
}

Rows Connection::check(pg_result* result) {
  const std::shared_ptr<pg_result> owned(result, PQclear);
  const ExecStatusType status = PQresultStatus(result);
  if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK)
    throw Fault("the database failed: {}", trim(PQerrorMessage(connection_.get())));
  Rows rows;
  rows.reserve(PQntuples(result));
  for (int i = 0; i < PQntuples(result); ++i)
    rows.emplace_back(owned, i);
  return rows;
}

Rows Connection::query(const char* statement, const std::vector<Parameter>& parameters) {
  return execute(statement, parameters, false);
}

Rows Connection::queryBinary(const char* statement, const std::vector<Parameter>& parameters) {
  return execute(statement, parameters, true);
}

Rows Connection::execute(const char* statement, const std::vector<Parameter>& parameters,
                         bool binary) {
  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<int> formats;
  for (const Parameter& parameter : parameters) {
    values.push_back(parameter.text_ ? parameter.text_->c_str() : nullptr);
    lengths.push_back(parameter.text_ ? static_cast<int>(parameter.text_->size()) : 0);
    formats.push_back(parameter.binary_ ? 1 : 0);
  }
  const int count = static_cast<int>(values.size());
  if (!binary)
    return check(PQexecParams(connection_.get(), statement, count, nullptr, values.data(),
                              lengths.data(), formats.data(), 0));
  auto prepared = prepared_.find(std::string_view(statement));
  if (prepared == prepared_.end()) {
    const std::string name = fmt::format("statement{}", prepared_.size());
    check(PQprepare(connection_.get(), name.c_str(), statement, count, nullptr));
    prepared = prepared_.emplace(statement, name).first;
  }
  return check(PQexecPrepared(connection_.get(), prepared->second.c_str(), count, values.data(),
                              lengths.data(), formats.data(), 1));
}

void Connection::runScript(const char* statements) {
  check(PQexec(connection_.get(), statements));
}

std::map<std::string, std::string> Connection::settings() const {
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(
      PQconninfo(connection_.get()), PQconninfoFree);
  std::map<std::string, std::string> settings;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option)
    if (option->val != nullptr && *option->val != '\0')
      settings[option->keyword] = option->val;
  return settings;
}

Transaction::Transaction(Connection& connection, Kind kind)
    : connection_(connection), open_(!connection.inTransaction_) {
  if (open_)
    connection_.runScript(kind == Snapshot ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
                                           : "BEGIN ISOLATION LEVEL READ COMMITTED");
  connection_.inTransaction_ = true;
}

Transaction::~Transaction() {
  if (!open_)
    return;
  connection_.inTransaction_ = false;
  PQclear(PQexec(connection_.connection_.get(), "ROLLBACK"));
}

void Transaction::commit() {
  if (!std::exchange(open_, false))
    return;
  connection_.inTransaction_ = false;
  // PostgreSQL answers the COMMIT of a failed transaction with a rollback, and no error.
  const bool failed = PQtransactionStatus(connection_.connection_.get()) == PQTRANS_INERROR;
  connection_.runScript("COMMIT");
  if (failed)
    throw Fault("the database undid a transaction in which a statement had failed");
}

} // namespace nightjar
