// 64-bit nim products from logarithm tables of the 16-bit field.
// Prints the seconds for the products alone, and their XOR.
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

static const int ORDER = 65535;
static uint16_t power[4 * ORDER], logarithm[ORDER + 1];
static int top;

static uint32_t by_definition(uint32_t a, uint32_t b, int half) {
    if (a < 2 || b < 2) return a * b;
    uint32_t mask = (1u << half) - 1, a1 = a >> half, a0 = a & mask, b1 = b >> half, b0 = b & mask;
    uint32_t low = by_definition(a0, b0, half / 2);
    uint32_t high = by_definition(by_definition(a1, b1, half / 2), 1u << (half - 1), half / 2);
    return (by_definition(a1 ^ a0, b1 ^ b0, half / 2) ^ low) << half | (low ^ high);
}

static inline uint32_t product16(uint16_t a, uint16_t b, int extra = 0) {
    return a && b ? power[logarithm[a] + logarithm[b] + extra] : 0;
}

static inline uint64_t product32(uint32_t a, uint32_t b) {
    uint32_t low = product16(a, b);
    return (product16(a ^ a >> 16, b ^ b >> 16) ^ low) << 16 | (low ^ product16(a >> 16, b >> 16, top));
}

static inline uint64_t product64(uint64_t a, uint64_t b) {
    uint64_t low = product32(a, b), high = product32(a >> 32, b >> 32);
    uint32_t scaled = product16(high ^ high >> 16, 1, top) << 16 | product16(high >> 16, 1, 2 * top);
    return (product32(a ^ a >> 32, b ^ b >> 32) ^ low) << 32 | (low ^ scaled);
}

int main(int, char **arguments) {
    for (uint32_t generator = 256, length = 0; length < ORDER; generator++) {
        length = 0;
        for (uint32_t x = 1; !length || x != 1; x = by_definition(x, generator, 8))
            power[length] = x, logarithm[x] = length++;
    }
    for (int i = ORDER; i < 4 * ORDER; i++) power[i] = power[i - ORDER];
    top = logarithm[1 << 15];
    size_t count = std::atoi(arguments[1]);
    std::vector<uint64_t> a(count), b(count), out(count);
    for (size_t i = 0; i < count; i++) a[i] = i * 0x9E3779B97F4A7C15, b[i] = a[i] * a[i] + i;
    auto started = std::chrono::steady_clock::now();
    for (size_t i = 0; i < count; i++) out[i] = product64(a[i], b[i]);
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - started;
    uint64_t all = 0;
    for (uint64_t x : out) all ^= x;
    std::printf("%f %llu\n", seconds.count(), (unsigned long long)all);
}
