// The dashboard's files, as the executable carries them. build.mjs writes the definitions.
//
// Every page is the same HTML under a path of one piece, and keeps its state in the query. So all
// URLs can be relative, and the dashboard works under any prefix that a proxy adds.
#pragma once

#include <span>
#include <string_view>

namespace nightjar::web {

struct Asset {
  /// "/", "/graph", "/assets/app-1F2E3D4C.js".
  std::string_view path;
  std::string_view contentType;
  std::string_view bytes;
  /// Empty if compressing gains nothing.
  std::string_view gzipped;
  /// With its quotes.
  std::string_view etag;
  /// The path changes whenever the bytes do.
  bool immutable;
};

std::span<const Asset> assets();

/// A page that needs no server. It has "{{text}}", for an HTML-escaped summary, and after that
/// "{{data}}", for JSON without a literal '<': {"generated": time, "replies": {route: reply}}.
std::string_view reportTemplate();

} // namespace nightjar::web
