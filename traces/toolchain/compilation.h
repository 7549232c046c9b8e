/* A file of source, PTX or AMD's assembly. Source is compiled for each target when that is first
 * asked for. Threads can share a compilation, and what it returns lasts as long as it does. */
#pragma once

#include "traces/isa/ptx/target_facts.h"
#include "traces/toolchain/build.h"

typedef struct Compilation Compilation;

/* By the name's ending, in any letter case. */
bool compilation_recognises(const char *path);

/* Whether a kernel's name is one for CompileOptions.instances. */
bool names_a_template_instance(const char *name);

Compilation *compilation_new(const char *path, const CompileOptions *options, GError **error);
void compilation_free(Compilation *compilation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compilation, compilation_free)

/* Of one DeviceUnit, or of relocatable ones together. It keeps a reference to the array. The other
 * two may be null. */
Compilation *compilation_of_units(GPtrArray *units, const char *added_flag, InputFiles *files);

const Source *compilation_source(const Compilation *compilation);

/* Every Target. */
const GArray *compilation_targets(const Compilation *compilation);

/* The code that the file itself is, or null where it is source. */
const Code *compilation_given(const Compilation *compilation);

/* Compiles source. */
const Code *compilation_build(Compilation *compilation, Build build, GError **error);

/* What ptxas makes of a kernel of this PTX, by its mangled name. `target` may be null. Where ptxas
 * is absent or fails, the facts have only a note. */
TargetFacts compilation_facts(Compilation *compilation, const Code *code, const Target *target,
                              const char *kernel);

/* Adds all that its code depends on, headers included. It compiles the file. */
void compilation_digest(Compilation *compilation, Digest *digest);
