// Fuzzes the model loader. docs/model-file.md gives the commands.
#include <cstdint>
#include <cstring>
#include <random>
#include <string>

#include "../cpp/model_trial.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  trial::exercise({reinterpret_cast<const char*>(data), size});
  return 0;
}

/// Random bytes mostly break the JSON, so most changes replace, repeat or drop one value instead.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  static const char* values[] = {
      "0",        "1",    "2",     "3",        "-1",         "17",         "0.5",
      "255",      "4096", "65536", "16777216", "2147483648", "4294967295", "9007199254740992",
      "1e19",     "1e38", "1e308", "-1e308",   "5e-324",     "\"nan\"",    "\"inf\"",
      "\"-inf\"", "[]",   "{}",    "true"};
  std::minstd_rand random(seed);
  std::string text = trial::without_checksum({data, data + size});
  const std::size_t before = text.find_first_of(":[,", random() % (text.size() + 1));
  if (before == std::string::npos || random() % 4 == 0) return LLVMFuzzerMutate(data, size, room);
  const std::size_t start = before + 1;
  std::size_t end = start;
  for (int depth = 0; end < text.size() && (depth > 0 || !std::strchr(",]}", text[end])); ++end) {
    depth += (text[end] == '[' || text[end] == '{') - (text[end] == ']' || text[end] == '}');
  }
  switch (random() % 6) {
    case 0:
      text.insert(start, text.substr(start, end - start) + ",");
      break;
    case 1:
      text.erase(start, end - start + 1);
      break;
    default:
      text.replace(start, end - start, values[random() % std::size(values)]);
  }
  return text.copy(reinterpret_cast<char*>(data), room);
}
