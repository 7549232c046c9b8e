/* Numbers and words of a trace line. These run for every line of files of many gigabytes, which
 * strtoull would double the time of. Each moves the cursor past what it took and any blanks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool is_blank(char character) {
    return character == ' ' || character == '\t';
}

static inline const char *skip_blanks(const char *cursor) {
    while (is_blank(*cursor))
        cursor++;
    return cursor;
}

/* Returns the word's length, which is 0 at the end of the line. */
static inline size_t take_token(const char **cursor) {
    const char *start = *cursor, *end = start;
    while (*end && !is_blank(*end))
        end++;
    *cursor = skip_blanks(end);
    return (size_t)(end - start);
}

static inline bool end_number(const char **cursor, const char *digits, const char *end,
                              ptrdiff_t most_digits) {
    *cursor = skip_blanks(end);
    return end > digits && end - digits <= most_digits && (!*end || *end == ',' || is_blank(*end));
}

static inline bool take_decimal(const char **cursor, uint64_t *value) {
    const char *end = *cursor;
    uint64_t number = 0;
    for (; *end >= '0' && *end <= '9'; end++)
        number = number * 10 + (uint64_t)(*end - '0');
    *value = number;
    return end_number(cursor, *cursor, end, 20);
}

/* The value is in two's complement. */
static inline bool take_signed(const char **cursor, uint64_t *value) {
    bool negative = **cursor == '-';
    *cursor += negative;
    bool valid = take_decimal(cursor, value);
    *value = negative ? -*value : *value;
    return valid;
}

static inline bool take_hex(const char **cursor, uint64_t *value) {
    static const uint8_t DIGIT_PLUS_ONE[UINT8_MAX + 1] = {
        ['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
        12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};
    const char *digits = *cursor;
    if (digits[0] == '0' && (digits[1] | 0x20) == 'x')
        digits += 2;
    const char *end = digits;
    uint64_t number = 0;
    for (uint8_t digit; (digit = DIGIT_PLUS_ONE[(uint8_t)*end]); end++)
        number = number * 16 + digit - 1;
    *value = number;
    return end_number(cursor, digits, end, 16);
}
