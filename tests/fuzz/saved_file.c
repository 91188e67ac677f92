/* Fuzzes the step from a file's bytes to text: saved containers, their RTF, and plain encodings. */
#include <stdint.h>

#include "lang/text.h"

static void decode(const void *bytes, size_t size) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = text_decode(bytes, size, &error);
    g_assert(text ? g_utf8_validate(text, -1, NULL) && !strchr(text, '\r') : error != NULL);
}

/* Each input is also tried behind a model's header, which mutation would seldom build. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const uint8_t header[3258] = {0xD3, 0x07};
    decode(data, size);
    uint8_t *file = g_malloc(sizeof header + size);
    memcpy(file, header, sizeof header);
    memcpy(file + sizeof header, data, size);
    decode(file, sizeof header + size);
    g_free(file);
    return 0;
}
