/* A DLL that a protocol ships with, and that is no protocol itself. */
__declspec(dllexport) int neighbour_answer(void)
{
    return 42;
}
