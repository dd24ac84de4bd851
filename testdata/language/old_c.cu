// C as older courses write it.
#include <stdio.h>
#include <string.h>
#include <stdlib.h>
#include <math.h>
typedef struct node {
  int v;
  struct node* next;
} node_t, *node_p;
typedef struct {
  float x, y;
  char name[8];
  int a[2][2];
} rec;
typedef enum { OFF, ON } state;
typedef int (*cmp_t)(const void*, const void*);
extern "C" void exit(int) throw();
static int cmp(const void* a, const void* b) { return *(int*)a - *(const int*)b; }
int y1_, index_;
const int N = 4;
int table[] = {3, 1, 2}, grid[2][3] = {1, 2, 3, {4}};
char* names[] = {"a", "bc"};
rec recs[] = {{1, 2, "one"}, 3, 4, "two", 1, 2, 3, 4};
int* mid = &table[1];
double half = 1 / 2.0;
int sum2(int m[][3], int r);
void fill(float a[N], const int n);
int (*pickf(int))(const void*, const void*) { return &cmp; }
struct stat_ {
  int n;
} stat_;
int main(int argc, char* argv[]) {
  int i, j = 0, n = 3;
  unsigned u = -1;
  long long big = 1LL << 40;
  char buf[16] = "hi", c = 'a' + 1;
  float fa[N];
  int vla[n];
  node_p head = NULL;
  state s = ON;
  cmp_t f = pickf(0);
  for (i = 0; i < n; i++) {
    node_t* p = (struct node*)malloc(sizeof *p);
    p->v = vla[i] = i;
    p->next = head;
    head = p;
  }
  while (head) {
    node_p nx = head->next;
    j = j * 10 + head->v;
    free(head);
    head = nx;
  }
  qsort(table, sizeof(table) / sizeof(table[0]), sizeof(int), f);
  printf("%d %d %d %d %zu\n", j, table[0], 2 [table], (*f)(table, mid), sizeof vla);
  printf("%u %d %lld %d %c %s %g\n", u, u > 0, big + u, -1 < 1u, c, buf, half);
  fill(fa, N);
  printf("%g %d %s %d %s\n", fa[3], sum2(grid, 2), recs[1].name, recs[1].a[1][0], names[1]);
  switch (s) {
    case OFF:
      puts("off");
    case ON: {
      int k = 2;
      j = k;
    }
    default:
      j++;
      break;
  }
  i = 0;
again:
  if (++i < 3) goto again;
  do i += 2, j--;
  while (0);
  switch (n % 2) {
    case 0:
      do {
        j++;
        case 1:
          j += 10;
      } while (--n > 0);
  }
  unsigned char uc = 250;
  uc += 10;
  short sh = 70000 & 0xffff;
  float fl = 7 / 2;
  fl *= 1.5;
  i /= 0.5;
  bool b = 0.1;
  printf("%d %d %d %d %g %d %d\n", i, j, uc, sh, fl, b, !!mid + ~0);
  char* p = buf;
  *p++ = 'H';
  p += 1;
  *p = '!';
  printf("%s %ld %d\n", buf, p - buf, argc > 5 ? argv[1][0] : 0);
  rec r = recs[0], z = {0};
  z = r;
  z.name[0] = 'O';
  rec d = {.x = 1, .y = 5};
  printf("%s %s %g %d\n", r.name, z.name, d.y, ({
           int t = 4;
           t* t;
         }));
  printf("%g %g %d %g\n", pow(2, 3), sqrt(16), abs(-3), fabs(-2.5f) + ceil(5 / 2.f));
  (void)argv;
  stat_.n = 1;
  struct stat_ s2 = stat_;
  (i > 0 ? i : j) = 99;
  printf("%d %d %s\n", i, s2.n, __func__);
  exit(0);
}
int sum2(int m[][3], int r) {
  int s = 0;
  for (int i = 0; i < r; ++i)
    for (int j = 0; j < 3; ++j) s += m[i][j];
  return s;
}
void fill(float* a, int n) {
  while (n--) a[n] = n * .5f;
}
