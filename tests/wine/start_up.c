/* What a Rust program needs from the libraries of Visual Studio, which cannot be installed here. */

#include <stdlib.h>
#include <windows.h>

/* A DLL has none. */
__attribute__((weak)) int main(int count, char **arguments);

/* Rust asks the system for its arguments. */
void mainCRTStartup(void) { exit(main(0, NULL)); }

/* For a procedural macro. */
BOOL WINAPI _DllMainCRTStartup(HINSTANCE library, DWORD reason, void *reserved) { return TRUE; }

/* The linker sorts the thread-local data and its callbacks between these marks. */
#define IN_SECTION(name) __attribute__((section(name), used))
IN_SECTION(".tls") static char first_datum;
IN_SECTION(".tls$ZZZ") static char last_datum;
IN_SECTION(".CRT$XLA") static void *const before_callbacks;
IN_SECTION(".CRT$XLZ") static void *const after_callbacks;

ULONG _tls_index;
const IMAGE_TLS_DIRECTORY _tls_used = {
    .StartAddressOfRawData = (ULONG_PTR)&first_datum,
    .EndAddressOfRawData = (ULONG_PTR)&last_datum,
    .AddressOfIndex = (ULONG_PTR)&_tls_index,
    .AddressOfCallBacks = (ULONG_PTR)(&before_callbacks + 1),
};

/* Only their addresses are used. */
int _fltused;
void *type_info_table __asm__("\"??_7type_info@@6B@\"");

/* Touches each page of a large frame. GCC's library has the same under another name. */
__asm__(".text\n.globl __chkstk\n__chkstk: jmp ___chkstk_ms");

/* MinGW's import library leaves this function to a library of its own. */
__asm__(".text\n.globl pow\npow: jmp *__imp_pow(%rip)");
