// Host threads that only start, share a lock and are joined.
#include <cstdio>
#include <future>
#include <mutex>
#include <pthread.h>
#include <stdexcept>
#include <thread>
#include <vector>

pthread_mutex_t tally_lock = PTHREAD_MUTEX_INITIALIZER;
long tally;

struct Farewell { ~Farewell() { __sync_fetch_and_add(&tally, 1000); } };

void* add_square(void* argument) {
  long n = (long)argument;
  Farewell farewell;
  pthread_mutex_lock(&tally_lock);
  __atomic_fetch_add(&tally, n * n, __ATOMIC_SEQ_CST);
  pthread_mutex_unlock(&tally_lock);
  if (n == 2) pthread_exit((void*)-2L);
  return (void*)(n + 10);
}

struct Shelf {
  std::mutex lock;
  int books = 0;
  void stock(int n) { std::lock_guard<std::mutex> hold(lock); books += n; }
};

int main() {
  pthread_t workers[3];
  for (long i = 0; i < 3; i++) pthread_create(&workers[i], nullptr, add_square, (void*)(i + 1));
  for (pthread_t worker : workers) {
    void* result;
    pthread_join(worker, &result);
    printf("%ld ", (long)result);
  }
  printf("tally %ld\n", tally);

  Shelf shelf;
  int doubled = 21;
  std::vector<std::thread> pool;
  for (int i = 1; i <= 4; i++) pool.emplace_back(&Shelf::stock, &shelf, i);
  pool.push_back(std::thread([](int& x) { x *= 2; }, std::ref(doubled)));
  for (auto& t : pool) t.join();
  printf("%d books, %d, joinable %d\n", shelf.books, doubled, pool[0].joinable());

  auto late = std::async(std::launch::deferred, [] { puts("deferred"); });
  auto sum = std::async([](int a, int b) { return a + b; }, 3, 4);
  auto broken = std::async(std::launch::async, []() -> int { throw std::runtime_error("no luck"); });
  printf("sum %d\n", sum.get());
  late.get();
  try { broken.get(); } catch (const std::exception& e) { puts(e.what()); }
}
