<w:settings xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"/>
