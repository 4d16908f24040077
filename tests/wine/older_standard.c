/* Starts COMPILER with the newest standards that it knows, because the GCC for Windows that we can
 * install is version 5. Everything else on the command line passes unchanged. */

#include <wchar.h>
#include <windows.h>

static void replace(wchar_t *line, const wchar_t *newer, const wchar_t *older) {
    for (wchar_t *at = line; (at = wcsstr(at, newer));) wmemcpy(at, older, wcslen(older));
}

int main(void) {
    wchar_t *given = GetCommandLineW();
    wchar_t *arguments = wcschr(given + 1, given[0] == L'"' ? L'"' : L' ');
    static wchar_t line[1 << 15] = COMPILER L" ";
    if (arguments) wcscat(line, arguments + 1);
    replace(line, L"-std=gnu++20", L"-std=gnu++1z");
    replace(line, L"-std=gnu++23", L"-std=gnu++1z");
    replace(line, L"-std=gnu17", L"-std=gnu11");

    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION started;
    DWORD status = 1;
    if (CreateProcessW(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &started)) {
        WaitForSingleObject(started.hProcess, INFINITE);
        GetExitCodeProcess(started.hProcess, &status);
    }
    return status;
}
