// What maps and sets share. Elements lie in a list; an Index finds them, and says where a new one goes.
#pragma once
#include <list>
#include <tuple>

namespace std {
template <class K> const K& __key_of(const K& key, const K*) { return key; }
template <class K, class V> const K& __key_of(const pair<const K, V>& entry, const K*) { return entry.first; }

template <class K, class T, class Index, bool Multi> class __associative {
 protected:
  list<T> elements;
  Index index;
  static const K& key_of(const T& element) { return std::__key_of(element, (const K*)nullptr); }
  // Adds an element whose key is known to be new, or may repeat.
  template <class... A> __ring_iterator<T> add(const K& key, A&&... args) {
    auto at = elements.emplace(index.place(key, elements), static_cast<A&&>(args)...);
    index.add(key_of(*at), at);
    return at;
  }

 public:
  using key_type = K;
  using iterator = __ring_iterator<T>;
  using const_iterator = iterator;
  __associative() {}
  explicit __associative(const typename Index::Setting& setting) : index(setting) {}
  template <class It> __associative(It first, It last) { insert(first, last); }
  __associative(initializer_list<T> values) { insert(values); }
  __associative(const __associative& other) : elements(other.elements), index(other.index.setting) {
    index.adopt(elements);
  }
  __associative(__associative&& other) : index(other.index.setting) { swap(other); }
  __associative& operator=(__associative other) { swap(other); return *this; }
  void swap(__associative& other) { elements.swap(other.elements); index.swap(other.index); }

  iterator begin() const { return elements.begin(); }
  iterator end() const { return elements.end(); }
  size_t size() const { return elements.size(); }
  __CONTAINER(__associative, T, )

  iterator find(const K& key) const { return index.find(key, end()); }
  iterator lower_bound(const K& key) const { return index.bound(key, false, end()); }
  iterator upper_bound(const K& key) const { return index.bound(key, true, end()); }
  pair<iterator, iterator> equal_range(const K& key) const {
    if constexpr (Multi) return {lower_bound(key), upper_bound(key)};
    iterator at = find(key);
    return at == end() ? index.gap(key, end()) : pair<iterator, iterator>(at, std::next(at));
  }
  bool contains(const K& key) const { return find(key) != end(); }
  size_t count(const K& key) const {
    if constexpr (Multi) return std::distance(lower_bound(key), upper_bound(key));
    else return contains(key);
  }
  void reserve(size_t n) { index.reserve(n, elements); }

  auto insert(T element) {
    iterator at = Multi ? end() : find(key_of(element));
    bool fresh = at == end();
    if (fresh) at = add(key_of(element), std::move(element));
    if constexpr (Multi) return at;
    else return pair<iterator, bool>(at, fresh);
  }
  iterator insert(iterator, T element) {
    if constexpr (Multi) return insert(std::move(element));
    else return insert(std::move(element)).first;
  }
  template <class It> void insert(It i, It last) { for (; i != last; ++i) insert(*i); }
  void insert(initializer_list<T> values) { insert(values.begin(), values.end()); }
  template <class... A> auto emplace(A&&... args) { return insert(T(static_cast<A&&>(args)...)); }
  template <class... A> iterator emplace_hint(iterator hint, A&&... args) { return insert(hint, T(static_cast<A&&>(args)...)); }
  iterator erase(iterator at) { index.remove(key_of(*at), at, end()); return elements.erase(at); }
  iterator erase(iterator i, iterator last) { while (i != last) i = erase(i); return i; }
  size_t erase(const K& key) {
    size_t n = count(key);
    iterator at = find(key);
    for (size_t i = 0; i < n; i++) at = erase(at);
    return n;
  }
  void clear() { erase(begin(), end()); }
};

template <class K, class V, class Index> class __mapping : public __associative<K, pair<const K, V>, Index, false> {
  using Base = __associative<K, pair<const K, V>, Index, false>;

 public:
  using mapped_type = V;
  using Base::Base;
  template <class... A> pair<typename Base::iterator, bool> try_emplace(const K& key, A&&... args) {
    auto at = this->find(key);
    if (at != this->end()) return {at, false};
    return {this->add(key, key, V(static_cast<A&&>(args)...)), true};
  }
  auto insert_or_assign(const K& key, V value) {
    auto result = try_emplace(key, std::move(value));
    if (!result.second) result.first->second = std::move(value);
    return result;
  }
  V& operator[](const K& key) { return try_emplace(key).first->second; }
  V& at(const K& key) const {
    auto found = this->find(key);
    if (found == this->end()) throw out_of_range("map::at");
    return found->second;
  }
};
}
