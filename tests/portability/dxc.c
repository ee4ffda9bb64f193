// Compiles each HLSL file named with the dxcompiler.dll named first, as Firefox would on Windows.
// A file that fails gets the compiler's messages beside it, with ".refused" added to its name.

#include <stdio.h>
#include <windows.h>

// COM objects are tables of functions. These are the places of ours in them, from dxcapi.h.
enum { RELEASE = 2, COMPILE = 3, GET_STATUS = 3, GET_ERRORS = 5, GET_POINTER = 3, GET_SIZE = 4 };
#define METHOD(object, place, Result) ((Result(*)())(*(void ***)(object))[place])

static const GUID COMPILER = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID COMPILER_3 = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID RESULT = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

static const wchar_t *OPTIONS[] = {L"-E", L"main", L"-T", L"cs_6_0", L"-HV", L"2018", L"-Ges", L"-no-warnings"};
static char text[1 << 24];

int main(int count, char **names) {
  HRESULT (*create)() = (HRESULT(*)())GetProcAddress(LoadLibraryA(names[1]), "DxcCreateInstance");
  void *compiler, *result, *errors;
  if (!create || FAILED(create(&COMPILER, &COMPILER_3, &compiler))) return 1;

  for (int at = 2; at < count; at++) {
    FILE *file = fopen(names[at], "rb");
    if (!file) return 2;
    struct { char *text; size_t size; UINT encoding; } source = {text, fread(text, 1, sizeof text, file), CP_UTF8};
    fclose(file);

    HRESULT status;
    if (FAILED(METHOD(compiler, COMPILE, HRESULT)(compiler, &source, OPTIONS, ARRAYSIZE(OPTIONS), NULL, &RESULT, &result))) return 3;
    METHOD(result, GET_STATUS, HRESULT)(result, &status);
    if (FAILED(status)) {
      METHOD(result, GET_ERRORS, HRESULT)(result, &errors);
      snprintf(text, sizeof text, "%s.refused", names[at]);
      file = fopen(text, "wb");
      fwrite(METHOD(errors, GET_POINTER, void *)(errors), 1, METHOD(errors, GET_SIZE, size_t)(errors), file);
      fclose(file);
    }
    METHOD(result, RELEASE, ULONG)(result);
  }
  return 0;
}
