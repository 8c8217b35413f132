#include "dashboards/server/tokens.h"

#include "harness/store/token_store.h"
#include "harness/support/error.h"

#include <algorithm>
#include <array>

#include <openssl/rand.h>
#include <openssl/sha.h>

namespace nightjar::server {
namespace {

constexpr std::size_t shortestToken = 8;

using Block = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

std::string hexOf(const Block& bytes) {
  std::string digits;
  for (const unsigned char byte : bytes)
    digits += fmt::format("{:02x}", byte);
  return digits;
}

std::string hashOfToken(const std::string& token) {
  Block hash{};
  if (SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), hash.data()) ==
      nullptr)
    throw Fault("OpenSSL cannot compute SHA-256");
  return hexOf(hash);
}

} // namespace

std::string newToken() {
  Block random{};
  if (RAND_bytes(random.data(), static_cast<int>(random.size())) != 1)
    throw Fault("the system gives no random numbers");
  return hexOf(random);
}

void addToken(Connection& database, const std::string& name, const std::string& token) {
  if (token.size() < shortestToken ||
      std::ranges::any_of(token, [](char c) { return c < ' ' || c > '~'; }))
    throw InputError("a token is one line of at least {} ASCII characters", shortestToken);
  TokenStore(database).add(name, hashOfToken(token));
}

std::optional<std::string> nameOfToken(Connection& database, const std::string& token) {
  return TokenStore(database).nameOf(hashOfToken(token));
}

} // namespace nightjar::server
