#include "etalonic/learner.hpp"

#include <charconv>
#include <sstream>

#include "boundary.hpp"

using namespace etalonic;
using namespace etalonic::c_api;

struct etalonic_learner {
  Learner learner;
};

namespace {

constexpr std::size_t max_inputs = 1'000'000;

template <class T>
void read_number(const std::string& name, const std::string& text, T& number) {
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (stop == text.data() + text.size() && error == std::errc{}) return;
  throw InputError("the option " + name + " cannot be '" + text + "'");
}

/// Options are words, not a struct, so that adding one never breaks a compiled caller.
LearnerOptions read_options(const char* words, Lags* lags) {
  LearnerOptions options;
  std::istringstream stream(words ? words : "");
  for (std::string word; stream >> word;) {
    const std::string name = word.substr(0, word.find('='));
    const std::string value = word.substr(std::min(word.size(), name.size() + 1));
    if (lags && name == "lags") {
      read_number(name, value, lags->inputs);
    } else if (lags && name == "past_results") {
      read_number(name, value, lags->results);
    } else if (name == "delay") {
      read_number(name, value, options.delay);
    } else if (name == "held") {
      require(value == "0" || value == "1", "the option held must be 0 or 1");
      options.held = value == "1";
    } else if (name == "law") {
      options.online.law = nn::law_named(value);
    } else if (name == "smoothing") {
      read_number(name, value, options.online.smoothing);
    } else if (name == "seed") {
      read_number(name, value, options.online.seed);
    } else {
      throw InputError("this learner has no option '" + name + "'");
    }
  }
  return options;
}

}  // namespace

int etalonic_learner_create(size_t inputs, const char* const* input_names, const char* target,
                            const char* options, etalonic_learner** learner) {
  return create(learner, "learner", [&] {
    require(inputs <= max_inputs, "there are too many inputs");
    std::vector<Input> described(inputs);
    for (std::size_t i = 0; input_names && i < inputs; ++i) {
      described[i].name = given(input_names[i], "an input's name");
    }
    Lags lags;
    const LearnerOptions chosen = read_options(options, &lags);
    return Learner(std::move(described), target ? target : "", lags, chosen);
  });
}

int etalonic_learner_start_from(const etalonic_model* trained, const char* options,
                                etalonic_learner** learner) {
  return create(learner, "learner", [&] {
    return Learner(given(trained, "trained")->model, read_options(options, nullptr));
  });
}

int etalonic_learner_resume(const etalonic_model* saved, etalonic_learner** learner) {
  return create(learner, "learner", [&] { return Learner::resume(given(saved, "saved")->model); });
}

void etalonic_learner_free(etalonic_learner* learner) { delete learner; }

size_t etalonic_learner_input_count(const etalonic_learner* learner) {
  return learner ? learner->learner.inputs().size() : 0;
}

int etalonic_learner_update(etalonic_learner* learner, const double* readings, size_t count,
                            double result, double* prediction, uint8_t* status) {
  return guarded([&] {
    const std::span sample(count > 0 ? given(readings, "readings") : readings, count);
    const Estimate estimate = given(learner, "learner")->learner.update(sample, result);
    if (prediction) *prediction = estimate.prediction;
    if (status) *status = std::uint8_t(estimate.status);
  });
}

int etalonic_learner_save(const etalonic_learner* learner, const char* path) {
  return guarded([&] { given(learner, "learner")->learner.save(given(path, "path")); });
}
