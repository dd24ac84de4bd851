// Stands in for the header of NVIDIA's samples: options of the form -name or --name=value.
#pragma once
#include <fstream>

#define EXIT_WAIVED 2
#define STRCASECMP strcasecmp
#define STRNCASECMP strncasecmp
#define SPRINTF sprintf
#define SSCANF sscanf
#define FOPEN(file, name, mode) (file = fopen(name, mode))

// Returns the value of the last such option: empty if it has none, null if there is no such option.
inline const char* __option_value(int argc, const char* const* argv, const char* name) {
  const size_t length = strlen(name);
  while (--argc > 0) {
    const char* word = argv[argc] + strspn(argv[argc], "-");
    if (strncasecmp(word, name, length) == 0 && (!word[length] || word[length] == '=')) return word + length + (word[length] == '=');
  }
  return nullptr;
}
inline bool checkCmdLineFlag(int argc, const char* const* argv, const char* name) { return __option_value(argc, argv, name) != nullptr; }
inline bool getCmdLineArgumentString(int argc, const char* const* argv, const char* name, char** out) {
  return (*out = (char*)__option_value(argc, argv, name)) != nullptr;
}
template <class T> bool getCmdLineArgumentValue(int argc, const char* const* argv, const char* name, T* out) {
  const char* text = __option_value(argc, argv, name);
  if (text) *out = T(atof(text));
  return text != nullptr;
}
inline int getCmdLineArgumentInt(int argc, const char* const* argv, const char* name) {
  int value = 0;
  getCmdLineArgumentValue(argc, argv, name, &value);
  return value;
}
inline float getCmdLineArgumentFloat(int argc, const char* const* argv, const char* name) {
  float value = 0;
  getCmdLineArgumentValue(argc, argv, name, &value);
  return value;
}
// Looks in the working directory and in its data folder.
inline char* sdkFindFilePath(const char* name, const char*) {
  for (const char* folder : {"./", "./data/"})
    if (std::string path = std::string(folder) + name; std::ifstream(path)) return strdup(path.c_str());
  return nullptr;
}
