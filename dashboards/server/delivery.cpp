#include "dashboards/server/delivery.h"

#include "dashboards/web/assets.h"
#include "harness/support/hash.h"

#include <algorithm>

#define ZLIB_CONST
#include <zlib.h>

namespace nightjar::server {
namespace {

constexpr const char* securityPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

bool acceptsGzip(const Request& request) {
  for (const std::string& coding : split(request.header("accept-encoding").value_or(""), ',')) {
    const Strings parts = split(replaceAll(coding, " ", ""), ';');
    if (!parts.empty() && parts[0] == "gzip")
      return parts.size() == 1 || !parts[1].starts_with("q=") ||
             parseNumber(parts[1].substr(2)) > 0;
  }
  return false;
}

/// At the fastest level, which takes JSON to a fifth. Empty if it fails.
std::string gzip(std::string_view bytes) {
  constexpr int windowWithGzipHeader = 15 + 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, windowWithGzipHeader, 8,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    return "";
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  packed.resize(deflate(&stream, Z_FINISH) == Z_STREAM_END ? stream.total_out : 0);
  deflateEnd(&stream);
  return packed;
}

} // namespace

std::optional<Response> assetResponse(const Request& request) {
  const std::span<const web::Asset> assets = web::assets();
  const auto asset = std::ranges::find(assets, "/" + join(request.path, "/"), &web::Asset::path);
  if (asset == assets.end() || (request.method != "GET" && request.method != "HEAD") ||
      (request.path.empty() && !request.wantsHtml()))
    return std::nullopt;
  // The page's own URLs are relative.
  if (request.endsInSlash && request.path.size() == 1)
    return redirect("../" + request.path[0] + request.query);
  Response response{.type = std::string(asset->contentType),
                    .headers = {{"ETag", "W/" + std::string(asset->etag)}}};
  if (asset->immutable)
    response.headers["Cache-Control"] = "public, max-age=31536000, immutable";
  const bool packed = !asset->gzipped.empty() && acceptsGzip(request);
  response.body = packed ? asset->gzipped : asset->bytes;
  if (packed)
    response.headers["Content-Encoding"] = "gzip";
  return response;
}

void prepareDelivery(const Request& request, Response& response) {
  constexpr std::size_t smallestPacked = 1024;
  std::map<std::string, std::string>& headers = response.headers;
  headers["Content-Security-Policy"] = securityPolicy;
  headers["X-Content-Type-Options"] = "nosniff";
  headers["Referrer-Policy"] = "same-origin";
  headers["Vary"] = "Accept, Accept-Encoding";
  const bool isAsset = headers.contains("ETag");
  const bool mayBeKept = response.status == 200 && !request.writes();
  headers.try_emplace("Cache-Control", mayBeKept ? "no-cache" : "no-store");
  if (mayBeKept && !isAsset)
    headers["ETag"] = "W/\"" + hashBytes(response.body) + '"';
  if (mayBeKept &&
      contains(request.header("if-none-match").value_or(""), headers["ETag"].substr(2))) {
    response.status = 304;
    response.body.clear();
    headers.erase("Content-Encoding");
  }
  if (isAsset || response.body.size() < smallestPacked || !acceptsGzip(request))
    return;
  if (std::string packed = gzip(response.body); !packed.empty()) {
    response.body = std::move(packed);
    headers["Content-Encoding"] = "gzip";
  }
}

} // namespace nightjar::server
