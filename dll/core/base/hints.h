/*
 * What the compiler cannot know about the busiest exports. Each of those is made one function, less
 * the parts that its usual call does not reach, so that its state stays in registers.
 */
#ifndef CORE_HINTS_H
#define CORE_HINTS_H

#define IN_ONE_PIECE __attribute__((flatten))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline))
#define USUALLY(condition) __builtin_expect(!!(condition), 1)
#define RARELY(condition) __builtin_expect(!!(condition), 0)

#endif
