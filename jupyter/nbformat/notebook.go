// Package nbformat reads, runs and writes Jupyter notebooks (format 4) without
// Python. Whatever it does not interpret, it writes back as it was read.
package nbformat

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"warpbook/internal/atomicfile"
)

const (
	formatVersion = 4
	maxFileBytes  = 128 << 20
)

// A Notebook is the content of an .ipynb file.
type Notebook struct {
	Cells  []*Cell
	fields fields
}

// Code is the Type of a Cell that runs.
const Code = "code"

// A Cell is a piece of code or prose.
type Cell struct {
	Type   string
	ID     string // empty before format 4.5
	Source string
	// Count is the n of a code cell's In[n], or 0 if it has not run.
	Count   int
	Outputs []*Output
	fields  fields
}

// fields is a JSON object whose values are kept as they were written.
type fields map[string]json.RawMessage

// ReadFile reads the notebook at path.
func ReadFile(path string) (*Notebook, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // Nothing was written.
	text, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB; clear its outputs", path, maxFileBytes>>20)
	}
	notebook, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return notebook, nil
}

// Parse reads a notebook from the text of its file.
func Parse(text []byte) (*Notebook, error) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	var known struct {
		Version int     `json:"nbformat"`
		Cells   []*Cell `json:"cells"`
	}
	n := &Notebook{}
	if err := decode(text, &known, &n.fields); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
		}
		return nil, fmt.Errorf("not a notebook: %w", err)
	}
	switch {
	case known.Version == 0:
		return nil, errors.New("not a notebook: it has no nbformat field")
	case known.Version != formatVersion:
		return nil, fmt.Errorf("the notebook has format %d; save it from Jupyter to get format %d", known.Version, formatVersion)
	case known.Cells == nil || slices.Contains(known.Cells, nil):
		return nil, errors.New("not a notebook: cells is not a list of cells")
	}
	n.Cells = known.Cells
	return n, nil
}

// Marshal gives the text of the notebook's file, laid out as Jupyter does it.
func (n *Notebook) Marshal() []byte {
	cells := make([]fields, len(n.Cells))
	for i, cell := range n.Cells {
		cells[i] = cell.encode()
	}
	var text bytes.Buffer
	_ = json.Indent(&text, encode(n.fields.with(fields{"cells": encode(cells)})), "", " ") // encode gives valid JSON
	return append(text.Bytes(), '\n')
}

// WriteFile saves the notebook at path. A failure leaves an older file intact.
func (n *Notebook) WriteFile(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(n.Marshal())
		return err
	})
}

// UnmarshalJSON reads a cell of a notebook file.
func (c *Cell) UnmarshalJSON(text []byte) error {
	var known struct {
		Type    string    `json:"cell_type"`
		ID      string    `json:"id"`
		Source  multiline `json:"source"`
		Count   int       `json:"execution_count"`
		Outputs []*Output `json:"outputs"`
	}
	if err := decode(text, &known, &c.fields); err != nil {
		return err
	}
	if known.Type == "" || slices.Contains(known.Outputs, nil) {
		return errors.New("a cell has no cell_type, or a null output")
	}
	c.Type, c.ID, c.Source, c.Count, c.Outputs = known.Type, known.ID, string(known.Source), known.Count, known.Outputs
	return nil
}

// HasTag reports whether the cell's metadata lists tag.
func (c *Cell) HasTag(tag string) bool {
	var metadata struct{ Tags []string }
	return json.Unmarshal(c.fields["metadata"], &metadata) == nil && slices.Contains(metadata.Tags, tag)
}

func (c *Cell) encode() fields {
	own := fields{"cell_type": encode(c.Type), "source": encode(lines(c.Source))}
	if c.ID != "" {
		own["id"] = encode(c.ID)
	}
	if c.fields["metadata"] == nil {
		own["metadata"] = encode(fields{})
	}
	if c.Type == Code {
		outputs := make([]fields, len(c.Outputs))
		for i, output := range c.Outputs {
			outputs[i] = output.encode(c.Count)
		}
		own["outputs"], own["execution_count"] = encode(outputs), json.RawMessage("null")
		if c.Count != 0 {
			own["execution_count"] = encode(c.Count)
		}
	}
	return c.fields.with(own)
}

func (f fields) with(changes fields) fields {
	merged := fields{}
	maps.Copy(merged, f)
	maps.Copy(merged, changes)
	return merged
}

// decode reads one object twice: into the struct known, and whole.
func decode[T any](text []byte, known *T, whole *fields) error {
	if err := json.Unmarshal(text, known); err != nil {
		return err
	}
	return json.Unmarshal(text, whole)
}

func encode[T string | int | []string | fields | []fields](value T) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // none of these types can fail
	return bytes.TrimSpace(text.Bytes())
}

// multiline is text that a file holds as one string or as a list of lines.
type multiline string

func (m *multiline) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		return json.Unmarshal(text, (*string)(m))
	}
	var parts []string
	err := json.Unmarshal(text, &parts)
	*m = multiline(strings.Join(parts, ""))
	return err
}

func lines(text string) []string { return slices.AppendSeq([]string{}, strings.Lines(text)) }
