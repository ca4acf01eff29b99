/* The C interface, in the shared library etalonic_c. docs/embedding.md explains it.
 *
 * A function that returns int gives ETALONIC_OK or an error code, and etalonic_last_error() then
 * says why. All text is UTF-8, and text from a model lives as long as that model. */
#ifndef ETALONIC_C_API_H
#define ETALONIC_C_API_H

#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif
#ifdef __cplusplus
extern "C" {
#endif

enum {
  ETALONIC_OK,
  ETALONIC_INPUT_ERROR, /* An argument, a row or a file's content cannot be used. */
  ETALONIC_FILE_ERROR,
  ETALONIC_MEMORY_ERROR,
  ETALONIC_OTHER_ERROR
};

/* A row's status: the last of these that applies. */
enum {
  ETALONIC_ROW_OK,
  ETALONIC_ROW_OUTSIDE, /* A reading is outside the training range, or a category is new. */
  ETALONIC_ROW_IMPUTED, /* A reading was missing (NaN), and the model made do without it. */
  ETALONIC_ROW_UNUSABLE /* A reading is infinite, or missing and needed. The scores are NaN. */
};

enum { ETALONIC_UNKNOWN_CLASS = -1 };

/* Types of pixel. */
enum { ETALONIC_UINT8, ETALONIC_UINT16, ETALONIC_FLOAT, ETALONIC_DOUBLE };

const char* etalonic_version(void);

/* Why the calling thread's last failed call failed. It is valid until the next one fails. */
const char* etalonic_last_error(void);

/* A model never changes, so any number of threads may use one at once. */
typedef struct etalonic_model etalonic_model;

int etalonic_load(const char* path, etalonic_model** model);
int etalonic_load_text(const char* text, size_t bytes, etalonic_model** model);
void etalonic_free(etalonic_model* model);

/* These give 0 or NULL for a null model, an index out of range or a key that is not there. */

/* "containers", "trees", "networks" or "mixture". */
const char* etalonic_kind(const etalonic_model* model);
/* "quantities", "probabilities" or "memberships" (of one class), or independent "labels". */
const char* etalonic_answer(const etalonic_model* model);
size_t etalonic_input_count(const etalonic_model* model);
const char* etalonic_input_name(const etalonic_model* model, size_t input);
const char* etalonic_category_name(const etalonic_model* model, size_t input, size_t code);
size_t etalonic_output_count(const etalonic_model* model);
const char* etalonic_output_name(const etalonic_model* model, size_t output);
const char* etalonic_metadata(const etalonic_model* model, const char* key);
size_t etalonic_tile_height(const etalonic_model* model);
size_t etalonic_tile_width(const etalonic_model* model);
size_t etalonic_tile_channels(const etalonic_model* model);

int etalonic_input_range(const etalonic_model* model, size_t input, double* low, double* high);

/* Predicts `count` adjacent rows of `columns` values. For each it writes etalonic_output_count()
 * scores, a class (an index among the outputs) and a status. Pass NULL for those you do not need.
 * Without `status`, an unusable row is an error. Only a thread's first call with a model allocates.
 */
int etalonic_predict(const etalonic_model* model, const double* rows, size_t count, size_t columns,
                     double* scores, int32_t* classes, uint8_t* status);
int etalonic_predict_float(const etalonic_model* model, const float* rows, size_t count,
                           size_t columns, float* scores, int32_t* classes, uint8_t* status);

/* The same for each whole tile of an image, left to right and then downward. Channels are
 * interleaved, and `stride` counts samples from the start of one row of pixels to the next. */
int etalonic_predict_tiles(const etalonic_model* model, const void* pixels, int pixel_type,
                           size_t height, size_t width, size_t channels, size_t stride,
                           double* scores, int32_t* classes, uint8_t* status);

/* The class that one row of scores stands for, such as the mean over an image's scan lines. */
int etalonic_choose(const etalonic_model* model, const double* scores, int32_t* chosen);

/* A learner is a soft sensor that learns as results come. It is for one thread at a time. */
typedef struct etalonic_learner etalonic_learner;

/* Options are NULL, or words such as "lags=3 delay=10 held=1". They are those of `etalonic track`,
 * with the same defaults: lags, past_results, delay, held, law, smoothing and seed. */

/* Starts from nothing. `input_names` and `target` may be NULL. */
int etalonic_learner_create(size_t inputs, const char* const* input_names, const char* target,
                            const char* options, etalonic_learner** learner);
/* Starts from perceptrons that were trained for one quantity. They settle the lags. */
int etalonic_learner_start_from(const etalonic_model* trained, const char* options,
                                etalonic_learner** learner);
/* Goes on exactly where a saved learner stopped. The model may be freed afterwards. */
int etalonic_learner_resume(const etalonic_model* saved, etalonic_learner** learner);
void etalonic_learner_free(etalonic_learner* learner);

size_t etalonic_learner_input_count(const etalonic_learner* learner);

/* Takes the next sample's readings, and the result that came with it, or NaN. The prediction is
 * made without that result, and is NaN for an unusable sample. It allocates nothing. */
int etalonic_learner_update(etalonic_learner* learner, const double* readings, size_t count,
                            double result, double* prediction, uint8_t* status);

/* Writes a model file, whole or not at all. */
int etalonic_learner_save(const etalonic_learner* learner, const char* path);

#ifdef __cplusplus
}
#endif
#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#endif
