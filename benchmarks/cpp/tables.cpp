// The literal loops of shaped_rules.py, as a contestant would write them.
// Prints the seconds of processor time and the sum of the table, with -1 for no position.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <map>
#include <numeric>
#include <string>
#include <vector>

using std::min;
using Table = std::vector<int>;

#define EACH(x) for (int x = 0; x < side; x++)

static int mex(const Table &seen, int stamp) {
    int value = 0;
    while (seen[value] == stamp) value++;
    return value;
}

// `moves` marks the options of one position, which has index `at`.
template <class Moves> static Table line(int side, int values, Moves moves) {
    Table g(side), seen(values, -1);
    EACH(n) {
        moves(g.data(), seen.data(), n);
        g[n] = mex(seen, n);
    }
    return g;
}

template <class Moves> static Table plane(int side, Moves moves) {
    Table g(side * side), seen(8 * side + 8192, -1);
    EACH(a) EACH(b) {
        int at = a * side + b;
        moves(g.data(), seen.data(), at, a, b);
        g[at] = mex(seen, at);
    }
    return g;
}

#define LINE(values) return line(side, values, [side](const int *g, int *seen, int n)
#define PLANE return plane(side, [side](const int *g, int *seen, int at, int a, int b)

static Table wythoff(int side) {
    PLANE {
        for (int k = 1; k <= a; k++) seen[g[(a - k) * side + b]] = at;
        for (int k = 1; k <= b; k++) seen[g[a * side + b - k]] = at;
        for (int k = 1; k <= min(a, b); k++) seen[g[(a - k) * side + b - k]] = at;
    });
}

static Table half(int side) {
    LINE(side + 2) {
        for (int k = 1; k <= n / 2; k++) seen[g[n - k]] = n;
    });
}

static Table odd_amounts(int side) {
    LINE(side + 2) {
        for (int k = 1; k <= n; k += 2) seen[g[n - k]] = n;
        if (n >= 6) seen[g[n - 6]] = n;
    });
}

static Table short_queen(int side) {
    PLANE {
        for (int k = 1; k <= min(a, 200); k++) seen[g[(a - k) * side + b]] = at;
        for (int k = 1; k <= min(b, 200); k++) seen[g[a * side + b - k]] = at;
        for (int k = 1; k <= min({a, b, 200}); k++) seen[g[(a - k) * side + b - k]] = at;
    });
}

static Table quotients(int side) {
    LINE(4096) {
        for (int m = 2; m <= n; m++) seen[g[n / m]] = n;
    });
}

static Table near_equal_parts(int side) {
    LINE(4096) {
        for (int m = 2; m <= n; m++)
            seen[((m - n % m) % 2 ? g[n / m] : 0) ^ (n % m % 2 ? g[n / m + 1] : 0)] = n;
    });
}

static Table take_a_divisor(int side) {
    LINE(4096) {
        for (int d = 1; d * d <= n && d < n; d++)
            if (n % d == 0) {
                seen[g[n - d]] = n;
                if (d > 1) seen[g[n - n / d]] = n;
            }
    });
}

static Table square_runs(int side) {
    LINE(1 << 16) {
        for (int k = 1, total = 0, coin = n; k * k <= n; k++) {
            while (coin > n - k * k + 1) total ^= g[--coin];
            seen[total] = n;
        }
    });
}

static Table two_squares(int side) {
    LINE(4096) {
        for (int a = 1; a * a < n; a++)
            for (int b = 1; a * a + b * b <= n; b++)
                if (a * a + b * b == n) seen[g[a] ^ g[b]] = n;
    });
}

static Table chomp_three(int side) {
    Table g(side * side * side, -1), seen(8 * side, -1);
    auto index = [side](int p, int q, int r) { return (p * side + q) * side + r; };
    for (int p = 1; p < side; p++)
        for (int q = 0; q <= p; q++)
            for (int r = 0; r <= q; r++) {
                int at = index(p, q, r);
                for (int x = 1; x < p; x++) seen[g[index(x, min(q, x), min(r, x))]] = at;
                for (int x = 0; x < q; x++) seen[g[index(p, x, min(r, x))]] = at;
                for (int x = 0; x < r; x++) seen[g[index(p, q, x)]] = at;
                g[at] = mex(seen, at);
            }
    return g;
}

static Table welter(int side) {
    Table g(side * side * side, -1), seen(8 * side, -1);
    auto index = [side](int a, int b, int c) { return (a * side + b) * side + c; };
    EACH(a) EACH(b) EACH(c) {
        if (a == b || b == c || a == c) continue;
        int at = index(a, b, c);
        for (int x = 0; x < a; x++) if (x != b && x != c) seen[g[index(x, b, c)]] = at;
        for (int x = 0; x < b; x++) if (x != a && x != c) seen[g[index(a, x, c)]] = at;
        for (int x = 0; x < c; x++) if (x != a && x != b) seen[g[index(a, b, x)]] = at;
        g[at] = mex(seen, at);
    }
    return g;
}

static Table circular(int side) {
    Table g(side * side * side * side), seen(8 * side * side, -1);
    int strides[] = {side * side * side, side * side, side, 1};
    EACH(a) EACH(b) EACH(c) EACH(d) {
        int heaps[] = {a, b, c, d}, at = ((a * side + b) * side + c) * side + d;
        for (int i = 0; i < 4; i++) {
            int j = (i + 1) % 4;
            for (int x = 0; x <= heaps[i]; x++)
                for (int y = !x; y <= heaps[j]; y++)
                    seen[g[at - x * strides[i] - y * strides[j]]] = at;
        }
        g[at] = mex(seen, at);
    }
    return g;
}

static Table laskers(int side) {
    LINE(4 * side + 8) {
        for (int a = 0; a < n; a++) seen[g[a]] = n;
        for (int a = 1; a <= n / 2; a++) seen[g[a] ^ g[n - a]] = n;
    });
}

static Table paper(int side) {
    PLANE {
        for (int x = 2; x < a - 1; x++) seen[g[x * side + b] ^ g[(a - x) * side + b]] = at;
        for (int y = 2; y < b - 1; y++) seen[g[a * side + y] ^ g[a * side + b - y]] = at;
    });
}

static Table squares(int side) {
    LINE(4096) {
        for (int k = 1; k * k <= n; k++) seen[g[n - k * k]] = n;
    });
}

static Table unequal_split(int side) {
    LINE(4096) {
        for (int a = 1; 2 * a < n; a++) seen[g[a] ^ g[n - a]] = n;
    });
}

static Table to_coprime(int side) {
    LINE(side + 2) {
        for (int k = 1; k < n; k++) if (std::gcd(k, n) == 1) seen[g[k]] = n;
    });
}

static Table i_mark(int side) {
    LINE(8) {
        if (!n) return;
        seen[g[n - 1]] = n;
        for (int d : {2, 3}) if (n % d == 0) seen[g[n / d]] = n;
    });
}

static Table stepper(int side) {
    PLANE {
        if (a) seen[g[at - side]] = at;
        if (b) seen[g[at - 1]] = at;
        if (a >= 3 && b >= 3) seen[g[at - 3 * side - 3]] = at;
    });
}

static Table euclid(int side) {
    PLANE {
        if (!a || !b) return;
        for (int k = 1; k <= a / b; k++) seen[g[(a - k * b) * side + b]] = at;
        for (int k = 1; k <= b / a; k++) seen[g[a * side + b - k * a]] = at;
    });
}

static Table take_a_digit(int side) {
    LINE(16) {
        for (int rest = n; rest; rest /= 10) if (rest % 10) seen[g[n - rest % 10]] = n;
    });
}

#define NAMED(rule) {#rule, rule}

int main(int, char **arguments) {
    std::map<std::string, Table (*)(int)> rules = {
        NAMED(wythoff), NAMED(half), NAMED(odd_amounts), NAMED(short_queen), NAMED(quotients),
        NAMED(near_equal_parts), NAMED(take_a_divisor), NAMED(square_runs), NAMED(two_squares),
        NAMED(chomp_three), NAMED(welter), NAMED(circular), NAMED(laskers), NAMED(paper),
        NAMED(squares), NAMED(unequal_split), NAMED(to_coprime), NAMED(i_mark), NAMED(stepper),
        NAMED(euclid), NAMED(take_a_digit),
    };
    std::clock_t started = std::clock();
    Table g = rules.at(arguments[1])(std::atoi(arguments[2]) + 1);
    double seconds = double(std::clock() - started) / CLOCKS_PER_SEC;
    std::printf("%f %lld\n", seconds, std::accumulate(g.begin(), g.end(), 0LL));
}
