// Captures, returns and jumps that are wrong.
#include <string>

int main() {
  int n = 0;
  [] { return n; };           // error: does not capture 'n'
  [=] { n++; };               // error: mark the lambda 'mutable'
  switch (n) {
    case 1:
    case 1:                   // error: already has a case
      std::string s;
    default:;                 // error: skips the initialisation
  }
  [](int x) { if (x) return 1; return 2.0; };  // error: an earlier return gave 'int'
  continue;                   // error: belongs inside a loop
  goto nowhere;               // error: has no label 'nowhere'
}
