#!/bin/sh
# Prints the C table that embedded.h declares, holding the files named as arguments.
set -eu

echo '#include "model/support/embedded.h"'
echo 'const EmbeddedFile EMBEDDED_FILES[] = {'
for path in "$@"; do
    name=${path##*/}
    printf '{"%s", "%s", (const char *)(const unsigned char[]){\n' "$path" "${name%.*}"
    od -An -v -tu1 "$path" | sed 's/[0-9][0-9]*/&,/g'
    echo '0}},'
done
echo '{0}};'
