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

    def failure_of(self, code, interrupt=False):
        """Runs a cell, and returns its reply. An interrupt follows its first output."""
        self.flush_channels()
        request = self.kc.execute(code)
        while True:
            shown = self.kc.get_iopub_msg(timeout=60)
            if shown["parent_header"].get("msg_id") != request:
                continue
            if interrupt and shown["msg_type"] == "stream":
                self.km.interrupt_kernel()
                interrupt = False
            if shown["content"].get("execution_state") == "idle":
                reply = self.kc.get_shell_msg(timeout=60)["content"]
                self.flush_channels()
                return reply

    def test_interrupt_keeps_state(self):
        self.execute_helper("kept := 42")
        flood = '%%kernel\nint main() { for (;;) puts("again"); }'
        for endless in ('fmt.Println("go"); for {}', flood):
            self.assertEqual(self.failure_of(endless, interrupt=True)["ename"], "Interrupted")
        _, shown = self.execute_helper("kept")
        self.assertEqual(shown[0]["content"]["data"]["text/plain"], "42")

    def test_restart_forgets(self):
        self.execute_helper("lost := 1")
        self.km.restart_kernel()
        self.kc.wait_for_ready(timeout=60)
        self.assertIn("undefined: lost", self.failure_of("lost")["evalue"])


if __name__ == "__main__":
    unittest.main()
