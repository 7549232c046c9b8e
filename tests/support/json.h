/* Reads values out of JSON text by a path such as "kernels.0.l1.hit_rate". */
#pragma once

/* A string's text, a number as it was written, "true", "false" or "null"; for an array, its length
 * in brackets; "missing" where the path leads nowhere. Text that is not JSON fails the test. */
const char *json_at(const char *json, const char *path);

/* NaN where there is no number. */
double json_number(const char *json, const char *path);
