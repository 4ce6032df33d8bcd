"""Real architectures with a few thousand random weights: enough to exercise every path."""

import string

import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

WORDS = "yes no the a of days leave vacation year boiler pressure ferry refund parking permit"
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]


def tokenizer():
    letters = string.ascii_lowercase + string.digits
    pieces = [*SPECIAL, *WORDS.split(), *letters, *string.punctuation, *(f"##{c}" for c in letters)]
    vocabulary = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    backend = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    backend.normalizer = normalizers.BertNormalizer()
    backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    backend.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return backend


def build(role, folder, seed=0):
    torch.manual_seed(seed)
    words = tokenizer()
    bert = transformers.BertConfig(
        vocab_size=words.get_vocab_size(),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
    )
    t5 = transformers.T5Config(
        vocab_size=bert.vocab_size, d_model=32, d_kv=16, d_ff=64, num_layers=1, num_heads=2
    )
    t5.decoder_start_token_id = 0
    if role == "judge":
        model = transformers.T5ForConditionalGeneration(t5)
    elif role == "reader":
        model = transformers.BertForQuestionAnswering(bert)
    else:
        model = transformers.BertModel(bert)
    model.save_pretrained(folder)
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=words, pad_token="[PAD]", unk_token="[UNK]", model_max_length=512
    ).save_pretrained(folder)
    return str(folder)
