#pragma once
#include <stdio.h>
#include <string.h>

#define no_argument 0
#define required_argument 1
#define optional_argument 2

struct option { const char* name; int has_arg; int* flag; int val; };

inline char* optarg;
inline int optind = 1, opterr = 1, optopt;

inline int __long_option(int argc, char* const* argv, const option* options, int* index) {
  char* name = argv[optind++] + 2;
  size_t length = strcspn(name, "=");
  for (const option* o = options; o->name; o++) {
    if (strncmp(o->name, name, length) || o->name[length]) continue;
    if (name[length]) optarg = name + length + 1;
    else if (o->has_arg == required_argument && optind < argc) optarg = argv[optind++];
    else if (o->has_arg == required_argument) break;
    if (index) *index = int(o - options);
    if (!o->flag) return o->val;
    *o->flag = o->val;
    return 0;
  }
  if (opterr) fprintf(stderr, "%s: unrecognized or incomplete option '--%s'\n", argv[0], name);
  return '?';
}

// Options end at the first operand, as POSIX has it.
inline int getopt_long(int argc, char* const* argv, const char* letters, const option* options, int* index) {
  static int at = 1;  // within a cluster such as -abc
  optarg = nullptr;
  if (optind >= argc || argv[optind][0] != '-' || !argv[optind][1]) return -1;
  char* word = argv[optind];
  if (!strcmp(word, "--")) { optind++; return -1; }
  if (options && word[1] == '-') return __long_option(argc, argv, options, index);

  optopt = word[at++];
  const char* known = optopt == ':' ? nullptr : strchr(letters, optopt);
  bool takes_value = known && known[1] == ':';
  if (takes_value && word[at]) optarg = word + at;
  if (takes_value || !word[at]) { optind++; at = 1; }
  if (takes_value && !optarg && known[2] != ':') {
    if (optind < argc) optarg = argv[optind++];
    else if (letters[0] == ':') return ':';
    else known = nullptr;
  }
  if (known) return optopt;
  if (opterr) fprintf(stderr, "%s: %s -- '%c'\n", argv[0], takes_value ? "option requires an argument" : "invalid option", optopt);
  return '?';
}
inline int getopt(int argc, char* const* argv, const char* letters) { return getopt_long(argc, argv, letters, nullptr, nullptr); }
