"""Checks the installed kernel against the messaging specification. test.sh runs it."""

import unittest

import jupyter_kernel_test


class Conformance(jupyter_kernel_test.KernelTests):
    kernel_name = "warpbook"
    language_name = "go"
    file_extension = ".go"

    code_hello_world = 'fmt.Println("hello, world")'
    code_stderr = 'import "os"\nfmt.Fprintln(os.Stderr, "oops")'
    code_generate_error = 'panic("x")'
    code_execute_result = [{"code": "6*7", "result": "42"}]
    code_display_data = [{"code": "%devices", "mime": "text/html"}]
    code_inspect_sample = "gpu.Launch"
    completion_samples = [{"text": "gpu.Uploa"}]

    complete_code_samples = ["x := 1"]
    incomplete_code_samples = ["for i := range 3 {"]

    code_history_pattern = "6*7"
    supported_history_operations = ("tail", "range", "search")


if __name__ == "__main__":
    unittest.main()
