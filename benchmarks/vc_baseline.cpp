// The native baseline for the VC dimension: the search of baselines.py on arrays, with balanced points first.
// Usage: vc_baseline FILE, with one string of 0 and 1 for each concept. Prints the value and the search's seconds.
#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <set>
#include <string>
#include <vector>

using Indices = std::vector<int>;

struct Search {
  std::vector<Indices> minorities;  // for each point, the concepts that give it the rarer label
  Indices cell_of;                  // for each concept, its labels on the chosen points

  bool can_extend(const Indices& cell_sizes, const int* first, const int* last, int missing) {
    if (missing == 0) return true;
    const int min_size = 1 << (missing - 1), cell_count = cell_sizes.size();
    Indices candidates, counts(cell_count);
    std::copy_if(first, last, std::back_inserter(candidates), [&](int point) {
      std::fill(counts.begin(), counts.end(), 0);
      for (int concept_index : minorities[point]) ++counts[cell_of[concept_index]];
      return std::equal(counts.begin(), counts.end(), cell_sizes.begin(),
                        [&](int count, int size) { return min_size <= count && count <= size - min_size; });
    });
    const int* end = candidates.data() + candidates.size();
    for (const int* next = candidates.data(); end - next >= missing; ++next) {
      Indices refined(cell_sizes);
      refined.resize(2 * cell_count);
      for (int concept_index : minorities[*next]) {
        --refined[cell_of[concept_index]];
        ++refined[cell_of[concept_index] += cell_count];
      }
      const bool found = can_extend(refined, next + 1, end, missing - 1);
      for (int concept_index : minorities[*next]) cell_of[concept_index] -= cell_count;
      if (found) return true;
    }
    return false;
  }
};

int main(int, char** arguments) {
  std::ifstream file(arguments[1]);
  std::set<std::string> rows;
  for (std::string row; file >> row;) rows.insert(row);
  const auto start = std::chrono::steady_clock::now();
  Search search{{}, Indices(rows.size())};
  Indices points;
  for (size_t point = 0; point < rows.begin()->size(); ++point) {
    Indices sides[2];
    int concept_index = 0;
    for (const std::string& row : rows) sides[row[point] == '1'].push_back(concept_index++);
    search.minorities.push_back(sides[sides[1].size() < sides[0].size()]);
    points.push_back(point);
  }
  std::sort(search.minorities.begin(), search.minorities.end(), [](auto& a, auto& b) { return a.size() > b.size(); });
  int value = 0;
  while (search.can_extend({int(rows.size())}, points.data(), points.data() + points.size(), value + 1)) ++value;
  std::cout << value << ' ' << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
}
