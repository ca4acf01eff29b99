/* track_c LEARNER INPUTS [OPTIONS] < NUMBERS
 * A soft sensor. Each sample is INPUTS readings and then a result, "nan" when none has come.
 * It prints each prediction, and keeps what it has learned in the file LEARNER for its next run. */
#include <etalonic/c_api.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int code) {
  if (code == ETALONIC_OK) return;
  fprintf(stderr, "%s\n", etalonic_last_error());
  exit(1);
}

static etalonic_learner* open_learner(const char* path, size_t inputs, const char* options) {
  etalonic_learner* learner;
  FILE* file = fopen(path, "r");
  if (!file) {
    check(etalonic_learner_create(inputs, NULL, NULL, options, &learner));
    return learner;
  }
  fclose(file);
  etalonic_model* saved;
  check(etalonic_load(path, &saved));
  check(etalonic_learner_resume(saved, &learner));
  etalonic_free(saved);
  return learner;
}

int main(int count, char** arguments) {
  if (count != 3 && count != 4) {
    fprintf(stderr, "usage: track_c LEARNER INPUTS [OPTIONS] < NUMBERS\n");
    return 2;
  }
  const size_t inputs = strtoul(arguments[2], NULL, 10);
  etalonic_learner* learner = open_learner(arguments[1], inputs, arguments[3]);
  double* sample = calloc(inputs + 1, sizeof(double));
  if (!sample) return 1;

  for (size_t i = 0; scanf("%lf", &sample[i]) == 1; i = (i + 1) % (inputs + 1)) {
    if (i < inputs) continue;
    double prediction;
    check(etalonic_learner_update(learner, sample, inputs, sample[inputs], &prediction, NULL));
    printf("%.17g\n", prediction);
  }
  check(etalonic_learner_save(learner, arguments[1]));
  free(sample);
  etalonic_learner_free(learner);
  return 0;
}
