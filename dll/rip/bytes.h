/* Numbers in network byte order. Each writer returns the place after what it wrote. */
#ifndef RIP_BYTES_H
#define RIP_BYTES_H

#include <stdint.h>

static inline uint16_t read16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t read32(const uint8_t *bytes)
{
    return (uint32_t)read16(bytes) << 16 | read16(bytes + 2);
}

static inline uint8_t *write16(uint8_t *bytes, uint16_t value)
{
    bytes[0] = (uint8_t)(value >> 8);
    bytes[1] = (uint8_t)value;
    return bytes + 2;
}

static inline uint8_t *write32(uint8_t *bytes, uint32_t value)
{
    return write16(write16(bytes, (uint16_t)(value >> 16)), (uint16_t)value);
}

#endif
