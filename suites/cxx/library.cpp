// The standard library's containers and algorithms, as the compiler inlines them: an index of
// words, and shortest paths found in two ways.
#include "common.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <queue>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

std::string makeWord(Random& random) {
  std::string word(2 + random.below(4), ' ');
  for (char& letter : word)
    letter = static_cast<char>('a' + random.below(1 + random.below(12)));
  return word;
}

void indexWords(Random& random) {
  std::vector<std::string> text(30000);
  std::generate(text.begin(), text.end(), [&] { return makeWord(random); });
  std::map<std::string, std::vector<std::uint32_t>> places;
  std::unordered_map<std::string, std::uint32_t> counts;
  std::uint32_t place = 0;
  for (const std::string& word : text) {
    places[word].push_back(place++);
    ++counts[word];
  }
  std::sort(text.begin(), text.end());
  Checksum checksum;
  for (const auto& [word, where] : places) {
    const auto [first, last] = std::equal_range(text.begin(), text.end(), word);
    CHECK(counts.at(word) == where.size() && counts.at(word) == last - first);
    checksum.add(std::accumulate(where.begin(), where.end(), std::uint32_t{0}));
  }
  text.erase(std::unique(text.begin(), text.end()), text.end());
  CHECK(text.size() == counts.size());
  std::printf("%d different words\n", static_cast<int>(text.size()));
  checksum.print("index");
}

struct Road {
  std::uint32_t to;
  std::uint32_t length;
};
using Roads = std::vector<std::vector<Road>>;
using Distances = std::vector<std::uint32_t>;
constexpr std::uint32_t unreached = 1U << 30;

// The queue's order decides the algorithm: Dijkstra's with a heap, Bellman and Ford's without.
template <typename Queue, typename Peek>
Distances search(const Roads& roads, std::uint32_t start, Peek peek) {
  Distances distances(roads.size(), unreached);
  Queue queue;
  queue.emplace(distances[start] = 0, start);
  while (!queue.empty()) {
    const auto [distance, town] = peek(queue);
    queue.pop();
    if (distance != distances[town])
      continue;
    for (const Road& road : roads[town])
      if (distance + road.length < distances[road.to])
        queue.emplace(distances[road.to] = distance + road.length, road.to);
  }
  return distances;
}

void findPaths(Random& random) {
  constexpr std::uint32_t towns = 4000;
  Roads roads(towns);
  for (std::vector<Road>& from : roads)
    while (from.size() < 5)
      from.push_back({random.below(towns), 1 + random.below(1000)});
  using Step = std::pair<std::uint32_t, std::uint32_t>;
  using Heap = std::priority_queue<Step, std::vector<Step>, std::greater<>>;
  Checksum checksum;
  for (std::uint32_t start = 0; start < 8; ++start) {
    const Distances distances =
        search<Heap>(roads, start, [](const Heap& heap) { return heap.top(); });
    CHECK(distances ==
          search<std::queue<Step>>(roads, start, [](const auto& queue) { return queue.front(); }));
    for (const std::uint32_t distance : distances)
      checksum.add(distance);
  }
  checksum.print("paths");
}

} // namespace

int main() {
  Random random(11);
  indexWords(random);
  findPaths(random);
}
