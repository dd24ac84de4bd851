package script

import (
	"fmt"
	"slices"
)

// A magic is a command of the notebook.
type magic struct {
	name, usage, summary string
	// completes lists the words that its arguments can be.
	completes func(n *Notebook) []string
	run       func(c *cell, p part) error
}

// A topic is a group of magics in %help.
type topic struct {
	title  string
	magics []magic
}

func topics() []topic {
	return []topic{
		{"Compile and launch", []magic{
			{"%%kernel", "[nvcc flags]", "Compile the cell as CUDA C++, and run it if it has a main", flagNames, (*cell).kernel},
			{"%%opencl", "[flags]", "Compile the cell as OpenCL C", flagNames, (*cell).kernel},
			{"%launch", "K<<<grid, block[, shared]>>>(args)", "Launch a kernel; all the operands are Go expressions", kernelNames, (*cell).launch},
		}},
		{"Look", []magic{
			{"%regs", "K", "Where each variable lives, and register pressure by line", kernelNames, kernelView},
			{"%why", "K", "The cause of each byte of local memory, and the compiler's decisions", kernelNames, kernelView},
			{"%ir", "K [--after PASS]", "The IR beside the source", irWords, (*cell).ir},
			{"%ptx", "K", "The PTX beside the source", kernelNames, kernelView},
			{"%asm", "K", "The machine code, with physical registers and spills", kernelNames, kernelView},
			{"%profile", "[K]", "Where the last launch's modelled time went", kernelNames, (*cell).profile},
			{"%occupancy", "[K] [--block N] [--registers N] [--shared BYTES]", "How many blocks fit on an SM, and why", occupancyWords, (*cell).occupancy},
			{"%compare", `A B | K "FLAGS" "FLAGS"`, "Two kernels, or two builds: figures, code and outputs", kernelNames, (*cell).compare},
		}},
		{"State", []magic{
			{"%device", "[NAME | FILE.toml]", "Choose the GPU, or describe it", deviceNames, (*cell).device},
			{"%devices", "", "List the GPUs", nil, (*cell).devices},
			{"%check", "[all | bounds] [--timing on|off] [--sample on|off]", "Choose how launches are checked and timed", checkWords, (*cell).check},
			{"%who", "", "List kernels, buffers and Go names", nil, (*cell).who},
			{"%save", "FILE", "Save kernels, device, buffers and sweep results", nil, (*cell).save},
			{"%load", "FILE", "Restore what %save saved", nil, (*cell).load},
			{"%reset", "", "Forget everything", nil, (*cell).reset},
			{"%help", "[NAME]", "This page, or help on a magic or a Go function", magicNames, (*cell).help},
		}},
		{"As in Colab, with nvcc4jupyter", []magic{
			{"%%cuda", `[-c "FLAGS"] [-p] [-t]`, "Run the cell as a program; -p profiles it, and -t times it", nil, (*cell).cuda},
			{"%%cu", `[-c "FLAGS"] [-p] [-t]`, "The same", nil, (*cell).cuda},
			{"%%cuda_group_save", "-n FILE -g GROUP", `Add the cell to a group of files; all groups see the group "shared"`, nil, (*cell).groupSave},
			{"%cuda_group_run", `-g GROUP [-c "FLAGS"] [-p] [-t]`, "Build and run a group", nil, (*cell).groupRun},
			{"%cuda_group_delete", "-g GROUP", "Remove a group", nil, (*cell).groupDelete},
			{"%%writefile", "[-a] FILE", "Write the cell to a file, which !nvcc can build", nil, (*cell).writeFile},
			{"%%shell", "", "Run the cell as a shell script, with nvcc at hand", nil, (*cell).shellScript},
			{"%%bash", "", "The same", nil, (*cell).shellScript},
			{"%cd", "DIR", "Change the working directory", nil, (*cell).changeDirectory},
			{"%load_ext", "nvcc4jupyter", "Accepted, and not needed", nil, (*cell).loadExtension},
			{"%reload_ext", "nvcc4jupyter", "The same", nil, (*cell).loadExtension},
		}},
	}
}

func allMagics() []magic {
	var list []magic
	for _, t := range topics() {
		list = append(list, t.magics...)
	}
	return list
}

func findMagic(name string) *magic {
	list := allMagics()
	if i := slices.IndexFunc(list, func(m magic) bool { return m.name == name }); i >= 0 {
		return &list[i]
	}
	return nil
}

func (c *cell) runMagic(p part) error {
	m := findMagic(p.magic)
	if m == nil {
		return fmt.Errorf("there is no magic %s; %s", p.magic, magicCure(p.magic))
	}
	return m.run(c, p)
}
