/* predict_c MODEL < NUMBERS
 * Does what predict.cpp does, through the C interface. */
#include <etalonic/c_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(int code) {
  if (code == ETALONIC_OK) return;
  fprintf(stderr, "%s\n", etalonic_last_error());
  exit(1);
}

static int read_numbers(double* numbers, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    if (scanf("%lf", &numbers[i]) != 1) return 0;
  }
  return 1;
}

int main(int count, char** arguments) {
  if (count != 2) {
    fprintf(stderr, "usage: predict_c MODEL < NUMBERS\n");
    return 2;
  }
  etalonic_model* model;
  check(etalonic_load(arguments[1], &model));

  const size_t height = etalonic_tile_height(model), width = etalonic_tile_width(model);
  const size_t channels = etalonic_tile_channels(model), outputs = etalonic_output_count(model);
  const size_t inputs = height > 0 ? height * width * channels : etalonic_input_count(model);
  double* numbers = malloc((inputs + outputs) * sizeof(double));
  if (!numbers) return 1;
  double* scores = numbers + inputs;
  const char* answer = etalonic_answer(model);
  const int one_class = !strcmp(answer, "probabilities") || !strcmp(answer, "memberships");

  while (read_numbers(numbers, inputs)) {
    int32_t chosen;
    int32_t* classes = one_class ? &chosen : NULL;
    uint8_t status;
    if (height > 0) {
      check(etalonic_predict_tiles(model, numbers, ETALONIC_DOUBLE, height, width, channels,
                                   width * channels, scores, classes, &status));
    } else {
      check(etalonic_predict(model, numbers, 1, inputs, scores, classes, &status));
    }
    const char* verdicts[] = {"ok", "outside", "imputed", "unusable"};
    printf("%s", verdicts[status]);
    for (size_t i = 0; i < outputs; ++i) printf("\t%.17g", scores[i]);
    if (one_class) {
      const int unknown = chosen == ETALONIC_UNKNOWN_CLASS;
      printf("\t%s", unknown ? "unknown" : etalonic_output_name(model, (size_t)chosen));
    }
    printf("\n");
  }
  free(numbers);
  etalonic_free(model);
  return 0;
}
