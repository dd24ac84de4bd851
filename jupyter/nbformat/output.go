package nbformat

import "warpbook/jupyter"

// The types of an Output.
const (
	Stream  = "stream"
	Display = "display_data"
	Result  = "execute_result"
	Failure = "error"
)

// An Output is one thing that a code cell showed. One that was read from a file
// is written back unchanged, with whatever forms Data has no field for.
type Output struct {
	Type string
	// Name is "stdout" or "stderr", for a Stream.
	Name string
	// Data is what a Display or a Result shows. Of a Stream, it has only Text.
	Data jupyter.Data
	// Error is set for a Failure.
	Error  *jupyter.Error
	fields fields
}

// UnmarshalJSON reads an output of a notebook file.
func (o *Output) UnmarshalJSON(text []byte) error {
	var known struct {
		jupyter.Error
		Type   string    `json:"output_type"`
		Stream string    `json:"name"`
		Text   multiline `json:"text"`
		Data   struct {
			Text multiline `json:"text/plain"`
			HTML multiline `json:"text/html"`
		} `json:"data"`
	}
	if err := decode(text, &known, &o.fields); err != nil {
		return err
	}
	data := known.Data
	o.Type, o.Name = known.Type, known.Stream
	o.Data = jupyter.Data{Text: string(known.Text + data.Text), HTML: string(data.HTML)}
	if o.Type == Failure {
		o.Error = &known.Error
	}
	return nil
}

func (o *Output) encode(count int) fields {
	if o.fields != nil {
		return o.fields
	}
	var own fields
	switch o.Type {
	case Stream:
		own = fields{"name": encode(o.Name), "text": encode(lines(o.Data.Text))}
	case Failure:
		own = fields{"ename": encode(o.Error.Name), "evalue": encode(o.Error.Value), "traceback": encode(o.Error.Traceback)}
	default:
		own = fields{"data": encode(bundle(o.Data)), "metadata": encode(fields{})}
	}
	if o.Type == Result {
		own["execution_count"] = encode(count)
	}
	own["output_type"] = encode(o.Type)
	return own
}

func bundle(data jupyter.Data) fields {
	forms := fields{"text/plain": encode(lines(data.Text))}
	if data.HTML != "" {
		forms["text/html"] = encode(lines(data.HTML))
	}
	return forms
}
