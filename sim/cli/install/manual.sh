#!/usr/bin/env bash
# usage: manual.sh WARPSIM. Prints the manual page, which is made from the program's own help.
set -euo pipefail
warpsim=$1

as_roff() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/^\./\\\&./'
}

cat << END
.TH WARPSIM 1 "" "$("$warpsim" --version)"
.SH NAME
warpsim \\- predict how long a GPU kernel takes, and why
.SH SYNOPSIS
.B warpsim
.I COMMAND
.RI [ OPTION ...]
.SH DESCRIPTION
warpsim replays a kernel, a trace or an application on a model of an NVIDIA or AMD GPU.
It needs no GPU and no vendor toolkit.
.SH COMMANDS
END
for command in $("$warpsim" --help | sed -n 's/^  \([a-z]*\)  .*/\1/p'); do
    printf '.SS %s\n.nf\n' "$command"
    "$warpsim" "$command" --help | as_roff
    echo .fi
done
cat << 'END'
.SH EXIT STATUS
0 for an answer, 1 for a check that was asked for and failed, and 2 for bad input.
.SH ENVIRONMENT
warpsim prints no colours, so
.B NO_COLOR
always holds.
No result depends on the locale.
.PP
Compilations are kept in the folder that
.B WARPSIM_CACHE
names, or else in
.IR ~/.cache/warpsim ,
up to
.B WARPSIM_CACHE_MIB
(1024).
.SH SEE ALSO
The manual and the examples are installed under
.IR share/doc/warpsim .
END
