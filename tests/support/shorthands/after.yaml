id: after
title: About the result
items: [{id: remark, kind: text, text: Any remarks?}]
