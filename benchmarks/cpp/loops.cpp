// The loops that a contestant would write by hand. Prints the seconds and the sum of the table.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

using Table = std::vector<int>;

static int mex(const Table &seen, int stamp) {
    int value = 0;
    while (seen[value] == stamp) value++;
    return value;
}

static Table grundys(int n) {
    Table g(n + 1), seen(4096, -1);
    for (int i = 0; i <= n; i++) {
        for (int a = 1; 2 * a < i; a++) seen[g[a] ^ g[i - a]] = i;
        g[i] = mex(seen, i);
    }
    return g;
}

static Table hexadecimal(const std::string &code, int n) {
    Table g(n + 1), seen(4 * n + 8, -1);
    for (int i = 1; i <= n; i++) {
        for (int take = 1; take + 2 <= (int)code.size() && take <= i; take++) {
            int digit = std::stoi(code.substr(take + 1, 1), nullptr, 16), m = i - take;
            if (digit & (m ? 2 : 1)) seen[g[m]] = i;
            if (digit & 4)
                for (int a = 1; 2 * a <= m; a++) seen[g[a] ^ g[m - a]] = i;
            if (digit & 8)
                for (int a = 1; 3 * a <= m; a++)
                    for (int b = a; 2 * b <= m - a; b++) seen[g[a] ^ g[b] ^ g[m - a - b]] = i;
        }
        g[i] = mex(seen, i);
    }
    return g;
}

int main(int, char **arguments) {
    std::string name = arguments[1];
    int n = std::atoi(arguments[2]);
    auto started = std::chrono::steady_clock::now();
    Table g = name == "grundys" ? grundys(n) : hexadecimal(name, n);
    std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - started;
    long long sum = 0;
    for (int value : g) sum += value;
    std::printf("%f %lld\n", seconds.count(), sum);
}
