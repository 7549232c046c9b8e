/* The release. The Makefile reads it too. */
#pragma once

#define WARPSIM_VERSION "1.0.0"
