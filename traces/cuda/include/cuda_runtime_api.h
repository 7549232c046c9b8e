/* warpsim.h, which every file is given, has all of this header. */
