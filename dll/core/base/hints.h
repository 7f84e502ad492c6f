/*
 * What the compiler cannot know about the busiest exports. Each of those is made one function, less
 * the parts that its usual call does not reach, so that its state stays in registers.
 */
#ifndef CORE_BASE_HINTS_H
#define CORE_BASE_HINTS_H

#define FLATTEN __attribute__((flatten))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#endif
