package emu

// A launch that may run beside others is surveyed for the memory that it touches.
// Its first and last blocks tell where it meets them, so the rest are spared.

// surveyedThreads is how many are surveyed at each end of a grid.
const surveyedThreads = 1 << 13

// unsurveyed returns the indices from which, and up to which, blocks are not surveyed.
func (l *Launch) unsurveyed() (from, to int64) {
	if !l.Survey || l.BoundsOnly {
		return 0, l.lastIndex() + 1
	}
	blocks := surveyedThreads / int64(len(l.Threads)*warpSize)
	return blocks, l.Total - blocks
}

// Surveyed reports whether the current block is.
func (w *Worker) Surveyed() bool {
	from, to := w.unsurveyed()
	return w.Index < from || w.Index >= to
}

// Surveys reports whether the events of a site are wanted in such a block, with the values that it changes.
func (l *Launch) Surveys(site uint32) bool {
	return l.Survey && !l.BoundsOnly && l.races().Surveys(site)
}

func (w *Worker) surveyLog() {
	if !w.Surveyed() {
		return
	}
	if w.survey == nil {
		w.survey = w.Kernel.races().NewSurvey(w.Threads)
	}
	w.survey.Read(w.Log)
}
