#include "reader.h"

#include "cli/command.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The take functions move `*rest` past what they read. */
static inline bool take(char **rest, const char *text) {
    size_t length = strlen(text);
    bool found = strncmp(*rest, text, length) == 0;
    *rest += found ? length : 0;
    return found;
}

static bool take_number(char **rest, uint64_t *number) {
    const char *first = *rest;
    for (*number = 0; isdigit((unsigned char)**rest); ++*rest)
        *number = *number * 10 + (uint64_t)(**rest - '0');
    return *rest > first && *rest - first < 20;
}

static bool take_time(char **rest, uint64_t *ns) {
    uint64_t us;
    if (!take_number(rest, &us) || us >= INT64_MAX / 1000 || !take(rest, "."))
        return false;
    const char *decimals = *rest;
    bool good = take_number(rest, ns) && *rest - decimals == 3;
    *ns += us * 1000;
    return good;
}

/* The library escapes only quotes, backslashes, control characters and, as U+FFFD, bad bytes. */
static bool take_escape(char **rest, char **to) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = **rest ? strchr(letters, **rest) : NULL;
    if (letter) {
        ++*rest;
        *(*to)++ = meanings[letter - letters];
    } else if (take(rest, "ufffd")) {
        *to = stpcpy(*to, "\xef\xbf\xbd");
    } else if (take(rest, "u00") && isxdigit((unsigned char)(*rest)[0]) &&
               isxdigit((unsigned char)(*rest)[1])) {
        *(*to)++ = (char)strtol((char[]){(*rest)[0], (*rest)[1], 0}, NULL, 16);
        *rest += 2;
    } else {
        return false;
    }
    return true;
}

/* If `key` is next, decodes its string in place. False only if that is malformed. */
static inline bool take_text(char **rest, const char *key, const char **text) {
    *text = "";
    if (!take(rest, key))
        return true;
    char *to = *rest;
    for (*text = to; !take(rest, "\"");) {
        if (!**rest)
            return false;
        if (!take(rest, "\\"))
            *to++ = *(*rest)++;
        else if (!take_escape(rest, &to))
            return false;
    }
    *to = 0;
    return true;
}

static bool take_arguments(char **rest, trace_event *event) {
    if (event->phase == 'C')
        return take(rest, ",\"args\":{\"count\":") && take_number(rest, &event->value);
    if (event->phase != 'M')
        return true;
    *rest = strstr(*rest, "\"name\":\"");
    return *rest && take_text(rest, "\"name\":\"", &event->value_text);
}

static bool parse(char *rest, trace_event *event) {
    if (!take(&rest, "{\"ph\":\"") || !*rest)
        return false;
    *event = (trace_event){.phase = *rest++};
    return take(&rest, "\",\"pid\":") && take_number(&rest, &event->process) &&
           take(&rest, ",\"tid\":") && take_number(&rest, &event->lane) &&
           take(&rest, ",\"ts\":") && take_time(&rest, &event->ns) &&
           (event->phase != 'X' || take(&rest, ",\"dur\":0")) &&
           take_text(&rest, ",\"cat\":\"", &event->category) &&
           take_text(&rest, ",\"name\":\"", &event->name) && take_arguments(&rest, event) &&
           strchr(rest, '}') && !strstr(rest, "{\"ph\":");
}

static bool fail(trace_reader *reader, const char *cause) {
    reader->failed = true;
    return complain("cannot read %s: %s", reader->path, cause);
}

bool reader_open(trace_reader *reader, const char *path) {
    *reader = (trace_reader){.path = path};
    struct stat about;
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode))
        return fail(reader, "it is not a regular file");
    if (!(reader->file = fopen(path, "re")))
        return fail(reader, strerror(errno));
    int first = ungetc(getc(reader->file), reader->file);
    return first == '[' ||
           fail(reader, first == EOF ? "it is empty" : "it is not a timeline that anystream wrote");
}

bool reader_next(trace_reader *reader, trace_event *event) {
    for (ssize_t length; (length = getline(&reader->line, &reader->capacity, reader->file)) > 0;) {
        bool torn = reader->line[length - 1] != '\n' && reader->line_number;
        char *rest = reader->line + strspn(reader->line, "[,] \r\n");
        reader->line_number++;
        if (!*rest)
            continue;
        if (parse(rest, event))
            return true;
        if (torn)
            return false;
        char cause[80];
        snprintf(cause, sizeof cause, "line %" PRIu64 " is not as anystream writes it",
                 reader->line_number);
        return fail(reader, cause);
    }
    return !feof(reader->file) && fail(reader, strerror(errno));
}

void reader_rewind(trace_reader *reader) {
    rewind(reader->file);
    reader->line_number = 0;
}

bool reader_close(trace_reader *reader) {
    if (reader->file)
        fclose(reader->file);
    free(reader->line);
    return !reader->failed;
}
