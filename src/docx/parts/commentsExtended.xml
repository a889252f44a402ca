<w15:commentsEx xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml"/>
