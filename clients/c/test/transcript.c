#include "transcript.h"

#include <string.h>

#include "check.h"

char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    CHECK(fseek(file, 0, SEEK_END) == 0);
    *size = (size_t)ftell(file);
    rewind(file);
    char *text = (char *)calloc(*size + 1, 1);
    CHECK(text != NULL && fread(text, 1, *size, file) == *size);
    CHECK(fclose(file) == 0);
    return text;
}

bool line_is(const struct line *line, const char *verb) { return strcmp(line->verb, verb) == 0; }
bool line_is_packet(const struct line *line) {
    return line_is(line, "apply") || line_is(line, "refuse");
}

static void parse_bytes(struct line *line, const char *hex) {
    hex += strspn(hex, " ");
    line->size = strlen(hex) / 2;
    line->bytes = (uint8_t *)malloc(line->size > 0 ? line->size : 1);
    CHECK(line->bytes != NULL);
    for (size_t i = 0; i < line->size; i++) {
        const char digits[] = {hex[2 * i], hex[2 * i + 1], '\0'};
        line->bytes[i] = (uint8_t)strtoul(digits, NULL, 16);
    }
}

static void parse_line(struct line *line, char *text) {
    char *rest = text + strcspn(text, " ");
    if (*rest != '\0') {
        *rest++ = '\0';
    }
    line->verb = text;
    line->rest = rest;
    if (line_is(line, "model")) {
        parse_bytes(line, rest);
        return;
    }
    line->time = strtoll(rest, &rest, 10);
    if (line_is_packet(line)) {
        parse_bytes(line, rest);
    }
}

struct transcript transcript_load(const char *path) {
    size_t size = 0;
    struct transcript t = {path, read_file(path, &size), NULL, 0};
    size_t most = 1;
    for (size_t i = 0; i < size; i++) {
        most += t.text[i] == '\n';
    }
    t.lines = (struct line *)calloc(most, sizeof *t.lines);
    CHECK(t.lines != NULL);
    for (char *text = strtok(t.text, "\r\n"); text != NULL; text = strtok(NULL, "\r\n")) {
        parse_line(&t.lines[t.count++], text);
    }
    return t;
}

void transcript_free(struct transcript *t) {
    for (size_t i = 0; i < t->count; i++) {
        free(t->lines[i].bytes);
    }
    free(t->lines);
    free(t->text);
}

size_t transcript_next_connection(const struct transcript *t, size_t from) {
    while (from < t->count && !line_is(&t->lines[from], "connect")) {
        from++;
    }
    return from;
}

mlrc_options line_options(const struct line *line) {
    mlrc_options options = {
        line->time, strtoll(strchr(line->rest, ' '), NULL, 10), 0, {NULL, NULL, NULL}};
    return options;
}

mlrc_status give_bytes(mlrc_receiver *receiver, const struct line *line) {
    if (line_is(line, "model")) {
        return mlrc_add_model(receiver, line->bytes, line->size, NULL);
    }
    return mlrc_apply(receiver, line->time, line->bytes, line->size);
}
