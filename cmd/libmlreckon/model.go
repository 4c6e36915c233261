package main

// #include "exports.h"
import "C"

import (
	"bytes"

	"github.com/mlreckon/mlreckon/predictor"
)

// A model never changes, so it needs no lock.
var models = newTable[*predictor.Model](modelKind)

func loaded(m *predictor.Model, err error) (*predictor.Model, error) {
	return m, coded(C.MLR_ERR_MODEL, err)
}

//export mlr_model_load
func mlr_model_load(path *C.const_char, model *C.mlr_model) C.mlr_status {
	var args arguments
	name := args.text("path", path)
	return create(models, model, args, func() (*predictor.Model, error) { return loaded(predictor.Load(name)) })
}

//export mlr_model_read
func mlr_model_read(data *C.const_byte, size C.int32_t, model *C.mlr_model) C.mlr_status {
	var args arguments
	file := bytes.NewReader(args.bytes("bytes", data, size))
	return create(models, model, args, func() (*predictor.Model, error) { return loaded(predictor.Read(file)) })
}

//export mlr_model_baseline
func mlr_model_baseline(name *C.const_char, model *C.mlr_model) C.mlr_status {
	var args arguments
	baseline := args.text("name", name)
	return create(models, model, args, func() (*predictor.Model, error) { return loaded(predictor.Baseline(baseline)) })
}

//export mlr_model_client_file
func mlr_model_client_file(h C.mlr_model, buffer *C.uint8_t, capacity C.int32_t, size *C.int32_t) C.mlr_status {
	var args arguments
	room := args.bytes("buffer", buffer, capacity)
	output(&args, "size", size)
	return lookUp(models, h, args, func(m *predictor.Model) error {
		file := m.ClientFile()
		copy(room, file)
		return needs("buffer", len(file), len(room), size)
	})
}

//export mlr_model_write
func mlr_model_write(h C.mlr_model, buffer *C.uint8_t, capacity C.int32_t, size *C.int32_t) C.mlr_status {
	var args arguments
	room := args.bytes("buffer", buffer, capacity)
	output(&args, "size", size)
	return lookUp(models, h, args, func(m *predictor.Model) error {
		var file bytes.Buffer
		if _, err := m.WriteTo(&file); err != nil {
			return coded(C.MLR_ERR_MODEL, err)
		}
		copy(room, file.Bytes())
		return needs("buffer", file.Len(), len(room), size)
	})
}
