// Formatted input and output through the C++ streams.
#include <bitset>
#include <complex>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <sstream>
#include <string>
#include <vector>
using namespace std;

struct Point { double x, y; };
ostream& operator<<(ostream& out, const Point& p) { return out << '(' << p.x << ", " << p.y << ')'; }
istream& operator>>(istream& in, Point& p) { char comma; return in >> p.x >> comma >> p.y; }
template <class... T> string join(const T&... parts) { ostringstream s; (s << ... << parts); return s.str(); }

int main() {
    cout << 1e6 << ' ' << 1234567.0 << ' ' << 0.0001f << ' ' << 1e-5 << ' ' << 100.0 << ' ' << -0.0 << '\n';
    cout << setw(8) << left << 42 << '|' << setw(8) << right << setfill('*') << -4.5 << '|' << internal << setw(8) << -7 << '|' << endl;
    cout << showbase << hex << setfill('0') << setw(10) << 255 << ' ' << uppercase << -1 << ' ' << short(-2) << ' ' << oct << 8 << dec << nouppercase << noshowbase << endl;
    cout << setfill(' ') << right << showpos << 3 << ' ' << 3u << ' ' << 2.5 << noshowpos << ' ' << showpoint << 2.0 << noshowpoint << endl;
    ios_base::fmtflags saved = cout.flags();
    cout << fixed << setprecision(2) << 3.14159 << ' ' << scientific << 31415.9 << ' ' << hexfloat << 1.5 << endl;
    cout.flags(saved);
    cout.precision(numeric_limits<float>::max_digits10);
    cout << 0.1f << ' ' << boolalpha << true << ' ' << (unsigned char)65 << ' ' << quoted("a \"b\"") << ' ' << bitset<8>(37) << endl;
    cout << setprecision(4) << complex<float>(1, 2) * complex<float>(3, -1) << ' ' << abs(complex<double>(3, 4)) << endl;

    istringstream in("3 1.5,2 7,8e1 x 12abc\nsecond line\n\nlast");
    int n; Point p, q; string word;
    in >> n >> p >> q;
    cout << join(n, ':', p, q) << endl;
    cout << bool(in >> n) << ' ' << n << ' ' << in.fail() << endl;
    in.clear();
    in >> word >> n;
    in.ignore(numeric_limits<streamsize>::max(), '\n');
    while (getline(in, word)) cout << '[' << word << ']' << in.eof();
    cout << endl;

    stringstream both;
    both << 10 << ' ' << 20 << ' ' << 30;
    vector<int> numbers((istream_iterator<int>(both)), istream_iterator<int>());
    copy(numbers.rbegin(), numbers.rend(), ostream_iterator<int>(cout, ", "));
    both.str("a;b;;c"); both.clear();
    for (string field; getline(both, field, ';');) cout << field.size();
    cout << endl;

    string s = "The quick brown fox";
    s.replace(s.find("quick"), 5, "slow").insert(0, 2, '>').append("!").erase(2, 4);
    cout << s << ' ' << s.substr(s.rfind(' ') + 1) << ' ' << s.find("zz") + 1 << ' ' << (s < "?") << ' ' << ("a" + to_string(1.5) + 'c') << endl;
    cout << stoi(" -12px") + stod("2.5") << ' ' << string(3, 'z').compare("zzz") << ' ' << s.find_first_of("aeiou", 6) << endl;
    try { stoi("px"); } catch (const invalid_argument& e) { cout << e.what() << endl; }
    try { numbers.at(7); } catch (const out_of_range& e) { cout << e.what() << endl; }
    try { s.at(70); } catch (const exception& e) { cout << e.what() << endl; }
    try { s.substr(70); } catch (const logic_error& e) { cout << e.what() << endl; }
    cout << bool(cin >> n) << cin.eof() << endl;
}
