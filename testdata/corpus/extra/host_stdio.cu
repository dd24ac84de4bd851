// C's input and output: scanf's conversions, files, number parsing and the calendar.
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void note(const char *format, ...) {
    char line[64];
    va_list args;
    va_start(args, format);
    int n = vsnprintf(line, sizeof line, format, args);
    va_end(args);
    printf("[%d] %s\n", n, line);
}
static int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }
static void goodbye(void) { puts("goodbye"); }

int main(int argc, char **argv) {
    atexit(goodbye);
    int a = 0, b = 0, used = 0; unsigned x; float f; double g; char word[16], rest[16], c; long long big; short small;
    int n = sscanf("12 -0x1F 017 3.5e2x", "%d %i %o %f%c%n", &a, &b, &x, &f, &c, &used);
    note("%d: %d %d %u %g %c %d", n, a, b, x, f, c, used);
    n = sscanf("key=some value;12345678901,7", "%15[^=]=%[a-z ];%lld,%hd", word, rest, &big, &small);
    note("%d: %s|%s|%lld|%d", n, word, rest, big, small);
    note("%d %d %d", sscanf("", "%d", &a), sscanf("x", "%d", &a), sscanf("1 x", "%*d %d", &a));
    n = sscanf("123456 -.5 50%", "%2d%3d%*d %lf %u%%", &a, &b, &g, &x);
    note("%d: %d %d %g %u", n, a, b, g, x);

    char *end;
    const char *texts[] = {"  42abc", "0x", "-9223372036854775809", "0777", "+", "1e", "0x1.8p1", "-INFINITY", "1e999", "nanx"};
    for (const char *text : texts) {
        errno = 0;
        long whole = strtol(text, &end, 0);
        printf("%-22s %ld %d %d", text, whole, (int)(end - text), errno);
        errno = 0;
        double real = strtod(text, &end);
        printf(" | %g %d %d\n", real, (int)(end - text), errno);
    }
    printf("%lu %" PRIu64 " %" PRIx32 "\n", strtoul("-1", NULL, 10), UINT64_C(1) << 63, UINT32_MAX);

    FILE *file = tmpfile();
    fprintf(file, "3 rows\n1.5,2\n-4,8e1\nlast");
    printf("at %ld\n", ftell(file));
    rewind(file);
    fgets(word, sizeof word, file);
    fputs(word, stdout);
    while (fscanf(file, "%f,%lf", &f, &g) == 2) printf("%g %g\n", f, g);
    printf("at %ld, eof %d\n", ftell(file), feof(file));
    ungetc('b', file);
    memset(word, 0, sizeof word);
    n = fread(word, 2, 7, file);
    printf("%d %s %d\n", n, word, feof(file) != 0);
    fseek(file, 2, SEEK_SET);
    fwrite("cols", 1, 4, file);
    fseek(file, 0, SEEK_SET);
    char *line = NULL;
    size_t room = 0;
    for (ssize_t got; (got = getline(&line, &room, file)) != -1;) printf("%zd %s", got, line);
    free(line);
    fclose(file);
    printf("\n%d %s\n", fopen("/no/such/file", "r") == NULL, "");
    puts(strerror(errno));
    printf("%d\n", getchar());

    int values[8];
    srand(7);
    for (int i = 0; i < 8; i++) values[i] = rand() % 1000;
    qsort(values, 8, sizeof(int), descending);
    for (int v : values) printf("%d ", v);
    char csv[] = "a,,b;c";
    for (char *t = strtok(csv, ",;"); t; t = strtok(NULL, ",;")) printf("<%s>", t);
    time_t when = 1700000000;
    char date[64];
    strftime(date, sizeof date, "%a %d %b %Y, %H:%M:%S, day %j", gmtime(&when));
    printf("\n%s\n", date);
    exit(argc + 2);
}
