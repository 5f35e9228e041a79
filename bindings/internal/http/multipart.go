package http

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/textproto"
	"path"
	"strings"
	"unicode"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func (r *request) setMultipart(form, files value.Dict) error {
	var body strings.Builder
	parts := multipart.NewWriter(&body)
	err := eachField(form, func(name, text string) error {
		return errors.Join(checkPartHeader(name), parts.WriteField(name, text))
	})
	if err != nil {
		return value.AtKey(err, "form")
	}
	for _, field := range files {
		if field.Value.Kind() == value.KindNull {
			continue
		}
		list, _ := value.Items(field.Value)
		if len(list) == 0 || list[0].Kind() != value.KindList {
			list = []value.Value{field.Value}
		}
		for _, file := range list {
			if err := writeFile(parts, field.Key, file); err != nil {
				return value.AtKey(value.AtKey(err, field.Key), "files")
			}
		}
	}
	err = parts.Close()
	r.body = body.String()
	r.header.Set("Content-Type", parts.FormDataContentType())
	return err
}

func writeFile(parts *multipart.Writer, field string, file value.Value) error {
	items, _ := value.Items(file)
	if len(items) != 2 && len(items) != 3 {
		return errors.New("want a file's name and its data, and perhaps its media type\n" + `write ("a.txt", data), or in Lua {"a.txt", data}`)
	}
	name, nameErr := builtin.AsString(items[0])
	data, err := builtin.AsData(items[1])
	mediaType := cmp.Or(mime.TypeByExtension(path.Ext(name)), "application/octet-stream")
	if len(items) == 3 && err == nil {
		mediaType, err = builtin.AsString(items[2])
	}
	if err = cmp.Or(nameErr, err, checkPartHeader(field+name+mediaType)); err != nil {
		return err
	}
	part, err := parts.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition(field, name)}, "Content-Type": {mediaType},
	})
	if err == nil {
		_, err = io.WriteString(part, string(data))
	}
	return err
}

func checkPartHeader(text string) error {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return errors.New("a name or a media type cannot hold a line break or a control character")
	}
	return nil
}
