// Memoised recursions as a contestant would write them. Prints the processor's seconds and a value.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <unordered_map>

using Mask = std::uint64_t;
using std::string;

static std::unordered_map<Mask, int> by_mask;
static std::unordered_map<string, int> by_text;
static Mask removed[64];
static int height, width;

// Every value here is below 64.
static int mex(Mask seen) { return __builtin_ctzll(~seen); }

// The chain and the divisors: each number takes some others with it, which are listed beforehand.
static int removals(Mask left) {
    if (auto found = by_mask.find(left); found != by_mask.end()) return found->second;
    Mask seen = 0;
    for (int k = 1; left >> k; k++)
        if (left >> k & 1) seen |= 1ull << removals(left & ~removed[k]);
    return by_mask[left] = mex(seen);
}

static int hdu_1404(Mask n) {
    if (auto found = by_mask.find(n); found != by_mask.end()) return found->second;
    Mask seen = 0;
    for (Mask place = 1; n >= 10 * place; place *= 10) {
        int digit = n / place % 10;
        if (!digit) seen |= 1ull << hdu_1404(n / (10 * place));
        for (int less = 1; less <= digit; less++) seen |= 1ull << hdu_1404(n - less * place);
    }
    return by_mask[n] = mex(seen);
}

static int hdu_1404_wins(Mask n) {
    if (auto found = by_mask.find(n); found != by_mask.end()) return found->second;
    bool wins = false;
    for (Mask place = 1; n >= 10 * place && !wins; place *= 10) {
        int digit = n / place % 10;
        if (!digit) wins = !hdu_1404_wins(n / (10 * place));
        for (int less = digit; less && !wins; less--) wins = !hdu_1404_wins(n - less * place);
    }
    return by_mask[n] = wins;
}

static int digits(const string &text) {
    if (auto found = by_text.find(text); found != by_text.end()) return found->second;
    Mask seen = 0;
    for (size_t i = 0; i < text.size(); i++) {
        if (text[i] == '0') seen |= 1ull << digits(text.substr(0, i));
        string after = text;
        for (after[i] = '0'; after[i] < text[i]; after[i]++) seen |= 1ull << digits(after);
    }
    return by_text[text] = mex(seen);
}

static int hdu_5724(Mask row) {
    if (auto found = by_mask.find(row); found != by_mask.end()) return found->second;
    Mask seen = 0, empty = 0;
    for (int cell = 0; cell < 20; cell++) {
        if (!(row >> cell & 1)) empty = 1 << cell;
        else if (empty) seen |= 1ull << hdu_5724(row ^ 1 << cell ^ empty);
    }
    return by_mask[row] = mex(seen);
}

static int flips(const string &row) {
    if (auto found = by_text.find(row); found != by_text.end()) return found->second;
    Mask seen = 0;
    for (size_t i = 0; i + 1 < row.size(); i++)
        if (row[i] == '+' && row[i + 1] == '+') {
            string after = row;
            after[i] = after[i + 1] = '-';
            seen |= 1ull << flips(after);
        }
    return by_text[row] = mex(seen);
}

// A row's length is a character. The values pass 64.
static int chomp(const string &rows) {
    if (auto found = by_text.find(rows); found != by_text.end()) return found->second;
    bool seen[256] = {};
    for (size_t i = 0; i < rows.size(); i++)
        for (char j = i == 0; j < rows[i]; j++) {
            string after = j ? rows : rows.substr(0, i);
            for (size_t k = i; k < after.size(); k++) after[k] = std::min(after[k], j);
            seen[chomp(after)] = true;
        }
    return by_text[rows] = std::find(seen, seen + 256, false) - seen;
}

static int cram_wins(Mask free) {
    if (auto found = by_mask.find(free); found != by_mask.end()) return found->second;
    bool wins = false;
    for (int cell = 0; cell < height * width && !wins; cell++) {
        if (!(free >> cell & 1)) continue;
        if (cell % width < width - 1 && free >> (cell + 1) & 1)
            wins = !cram_wins(free ^ 3ull << cell);
        if (!wins && free >> (cell + width) & 1)
            wins = !cram_wins(free ^ 1ull << cell ^ 1ull << (cell + width));
    }
    return by_mask[free] = wins;
}

static int multiples(int last, Mask unused) {
    Mask key = unused << 6 | last, seen = 0;
    if (auto found = by_mask.find(key); found != by_mask.end()) return found->second;
    for (int number = 1; unused >> number; number++)
        if (unused >> number & 1 && (last % number == 0 || number % last == 0))
            seen |= 1ull << multiples(number, unused ^ 1ull << number);
    return by_mask[key] = mex(seen);
}

static int cuts(const string &word) {
    if (auto found = by_text.find(word); found != by_text.end()) return found->second;
    bool seen[2048] = {};
    for (size_t i = 0; i < word.size(); i++)
        if (word[i] != word[0]) seen[cuts(word.substr(0, i)) ^ cuts(word.substr(i + 1))] = true;
    return by_text[word] = std::find(seen, seen + 2048, false) - seen;
}

static int solved(const string &name, const string &word, int n, int m) {
    Mask all = (2ull << n % 64) - 2;
    if (name == "chain" || name == "erase_divisors") {
        for (int k = 1; k <= n; k++)
            for (int other = 1; other <= n; other++)
                if ((name == "chain" ? other % k : k % other) == 0) removed[k] |= 1ull << other;
        return removals(all);
    }
    if (name == "hdu_5724") {
        int total = 0;
        for (int pieces = 0; pieces <= 20; pieces++)
            total ^= hdu_5724(((1 << pieces) - 1) << (20 - pieces));
        return total;
    }
    if (name == "hdu_1404_wins") return hdu_1404_wins(n);
    height = n, width = m;
    return name == "hdu_1404" ? hdu_1404(n)
           : name == "digits" ? digits(word)
           : name == "flips"  ? flips(word)
           : name == "chomp"  ? chomp(string(n, m))
           : name == "cram"   ? cram_wins((1ull << n * m) - 1)
           : name == "cuts"   ? cuts(word)
                              : multiples(m, all ^ 1ull << m);
}

int main(int count, char **arguments) {
    std::clock_t started = std::clock();
    int value = solved(arguments[1], arguments[2], std::atoi(arguments[2]),
                       count > 3 ? std::atoi(arguments[3]) : 0);
    std::printf("%f %d\n", double(std::clock() - started) / CLOCKS_PER_SEC, value);
}
